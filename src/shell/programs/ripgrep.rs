//! `rg` and `fd`, which pass over hidden and ignored files.

use super::arguments::Arguments;
use super::description::{Inner, Input, Runs};
use super::files::hidden;
use super::grep::{files, last_match};
use super::usage::Usage;
use super::wrappers::with_mark_unknown;
use crate::disk::EntryKind;
use crate::glob::Glob;
use crate::ignoring::IgnoreRules;
use crate::projection::{Access, Filter, Subtree, Target};
use crate::shell::narrow::{Anchor, Exclusion, Search};
use crate::shell::{Dialect, Word};

/// The files of the commonest types, in any version of ripgrep. Another type may hold any file.
const TYPES: [(&str, &str); 12] = [
    ("c", "*.{c,h,H,cats,c.in,h.in,H.in}"),
    ("css", "*.{css,scss}"),
    ("go", "*.go"),
    ("html", "*.{htm,html,ejs}"),
    ("java", "*.{java,jsp,jspx,properties}"),
    ("js", "*.{js,jsx,vue,cjs,mjs}"),
    ("json", "{*.json,*.sarif,composer.lock}"),
    ("md", "*.{markdown,md,mdown,mdwn,mkd,mkdn,mdx}"),
    ("py", "*.{py,pyi}"),
    ("rust", "*.rs"),
    ("ts", "*.{ts,tsx,cts,mts}"),
    ("yaml", "*.{yaml,yml}"),
];

/// What ripgrep puts before an entry's path when it matches a glob, if every version agrees.
fn prefix(root: Option<&Word>) -> Option<String> {
    let Some(root) = root else { return Some(String::new()) };
    let root = root.known()?;
    let root = root.strip_suffix('/').unwrap_or(root);
    let root = root.strip_prefix("./").unwrap_or(root);
    match root {
        "." => Some(String::new()),
        _ => root.split('/').all(|name| !matches!(name, "" | "." | "..")).then(|| format!("{root}/")),
    }
}

fn glob_filter(glob: &str, prefix: &str, anchor: Anchor) -> Filter {
    match anchor {
        _ if anchor == Anchor::Path || !glob.trim_end_matches('/').contains('/') => {
            Filter::of_ripgrep_glob(glob, prefix)
        }
        // It may also match across the folder's own path.
        Anchor::Ending if glob.starts_with("**/") => {
            Filter::Any(vec![Filter::of_ripgrep_glob(glob, ""), Filter::Maybe])
        }
        Anchor::Name if is_inside_folder(glob) => Filter::Any(vec![Filter::of_ripgrep_glob(glob, ""), Filter::Maybe]),
        _ => Filter::Maybe,
    }
}

/// Whether it is `**/name/**`.
fn is_inside_folder(glob: &str) -> bool {
    glob.strip_prefix("**/").and_then(|rest| rest.strip_suffix("/**")).is_some_and(|name| !name.contains('/'))
}

pub fn rg(arguments: &Arguments, usage: &mut Usage) {
    let names_only = arguments.has("--files");
    let roots = files(arguments, names_only || arguments.has_any(&["-e", "-f"]), usage);
    // After `<` it may search the folder all the same: omp's version always, and ripgrep unless that is a plain file.
    let is_piped = matches!(usage.input, Input::Pipe(_))
        || (matches!(usage.input, Input::Text(_)) && usage.context.dialect == Dialect::Bash);
    let reads_input = is_piped && !names_only && !arguments.values("-f").any(|file| file.is("-"));
    if roots.is_empty() && (reads_input || arguments.has_any(&["--version", "--help", "--type-list"])) {
        return;
    }
    let (here, is_exact) = (usage.here(), !arguments.has_any(&["--iglob", "--glob-case-insensitive"]));
    for root in roots
        .iter()
        .map(|root| Some(*root))
        .chain(roots.is_empty().then_some(None))
        .filter(|it| !it.is_some_and(|it| it.is("-")))
    {
        // omp's version misses some paths that a glob with a slash spells.
        let is_omp = usage.context.dialect == Dialect::Omp;
        let prefix = prefix(root).filter(|_| !is_omp);
        let anchor = if is_omp {
            Anchor::Name
        } else if prefix.is_some() {
            Anchor::Path
        } else {
            Anchor::Ending
        };
        let subtree =
            usage.context.disk.map(|_| subtree(arguments, prefix.as_deref().unwrap_or_default(), anchor, is_exact));
        let at = arguments.end_of(arguments.last_option).filter(|_| is_exact);
        let search = at.map(|at| {
            Search::new(Exclusion::Ripgrep(anchor), at, prefix.as_deref().unwrap_or_default(), usage.folder.as_deref())
        });
        usage.touch(root.unwrap_or(&here), Target { names_only, ..Target::new("", Access::Read, subtree) }, search);
    }
}

fn subtree(arguments: &Arguments, prefix: &str, anchor: Anchor, is_exact: bool) -> Subtree {
    let follows_links = arguments.has("-L");
    let is_opened =
        if follows_links { Filter::Not(Filter::Kind(EntryKind::Folder).into()) } else { Filter::Kind(EntryKind::File) };
    let skips_hidden = !arguments.has("--hidden");
    let ignoring = (!arguments.has_any(&["-u", "--no-ignore", "--ignore-file"]))
        .then_some(IgnoreRules { skips_hidden, ..IgnoreRules::RIPGREP });
    let whole =
        Subtree { follows_links, max_depth: arguments.number("-d"), picks: is_opened.clone(), ..Subtree::default() };
    let globs: Option<Vec<&str>> = arguments.values("-g").map(Word::known).collect();
    let Some(globs) = globs.filter(|_| is_exact) else { return whole };
    let rules: Vec<(bool, Filter)> = globs
        .iter()
        .map(|it| (it.starts_with('!'), glob_filter(it.strip_prefix('!').unwrap_or(it), prefix, anchor)))
        .collect();
    let picked: Vec<Filter> = rules.iter().filter(|(skips, _)| !skips).map(|(_, filter)| filter.clone()).collect();
    let of_type = |name: &Word| {
        let found = TYPES.iter().find(|(known, _)| name.is(known)).filter(|_| !arguments.has("--type-add"));
        found.map_or(Filter::Maybe, |(_, glob)| Filter::of_ripgrep_glob(glob, ""))
    };
    let types: Vec<Filter> = arguments.values("-t").map(of_type).collect();
    // A glob outranks ignore files, types and hiddenness. A type outranks only hiddenness.
    let hidden_of_type = Filter::All(vec![hidden(), is_opened.clone(), Filter::Any(types.clone())]);
    // With `--files`, omp's version enters a folder that a glob excludes.
    let enters_all = anchor == Anchor::Name && arguments.has("--files");
    let can_skip = if enters_all { Filter::Not(Filter::Kind(EntryKind::Folder).into()) } else { Filter::Always };
    // An empty glob, or one that starts with `#`, does not count.
    let are_counted = globs.iter().any(|it| !it.trim().is_empty() && !it.starts_with(['#', '!']));
    let picks = match (are_counted, types.is_empty()) {
        (true, _) => Filter::Any(picked.clone()),
        (false, false) => Filter::Any(types),
        (false, true) => Filter::Always,
    };
    Subtree {
        ignoring,
        despite_ignoring: Filter::Any(picked.into_iter().chain([hidden_of_type]).collect()),
        skips: Filter::All(vec![can_skip, last_match(rules, Filter::Never)]),
        picks: Filter::All(vec![is_opened, picks]),
        ..whole
    }
}

pub fn fd(arguments: &Arguments, usage: &mut Usage) {
    if let Some(given) = arguments.options.iter().find(|given| given.option.is("-x")) {
        let words = arguments.words.get(given.index + 1..).unwrap_or_default();
        let is_plain =
            arguments.words.get(given.index).is_some_and(|it| it.prefix().len() == 2 || it.prefix().starts_with("--"));
        let is_read = is_plain && !words.iter().any(|word| word.may_be(";"));
        let command =
            words.iter().filter(|_| is_read).map(|word| with_mark_unknown(&with_mark_unknown(word, "{"), "}"));
        let runs = Runs::Words(command.chain([Word::anything(usage.span)]).collect());
        return usage.description.inners.push(Inner { keeps_input: false, ..Inner::new(runs, given.index + 1) });
    }
    let named = |text: String| Glob::plain(&text).map_or(Filter::Maybe, |glob| Filter::Name(glob.ignoring_case()));
    let plain = |word: &Word| {
        word.known().filter(|text| text.bytes().all(|it| it.is_ascii_alphanumeric() || it == b'_')).map(str::to_owned)
    };
    let pattern = arguments.operands.first().filter(|_| !arguments.has("-p")).and_then(|word| plain(word));
    let extensions =
        arguments.values("-e").map(|word| plain(word).map_or(Filter::Maybe, |end| named(format!("*.{end}"))));
    let extensions = if arguments.has("-e") { Filter::Any(extensions.collect()) } else { Filter::Always };
    let ignores = !arguments.has_any(&["-I", "-u", "--ignore-file"]);
    let subtree = Subtree {
        ignoring: ignores.then_some(IgnoreRules { skips_hidden: !arguments.has("-H"), ..IgnoreRules::FD }),
        max_depth: arguments.number("-d"),
        follows_links: arguments.has("-L"),
        skips: Filter::Any(
            arguments
                .values("-E")
                .filter_map(Word::known)
                .filter(|it| !it.starts_with('!'))
                .map(|it| glob_filter(it, "", Anchor::Name))
                .collect(),
        ),
        picks: Filter::All(vec![extensions, pattern.map_or(Filter::Always, |text| named(format!("*{text}*")))]),
        ..Subtree::default()
    };
    let (here, roots) = (usage.here(), files(arguments, false, usage));
    for root in roots.iter().copied().chain(roots.is_empty().then_some(&here)) {
        usage.listing(root, Some(subtree.clone()));
    }
}

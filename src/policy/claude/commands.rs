//! Rules about commands. Claude Code matches a command's text, in which `*` is any text; we match its words.

use serde_json::{Value, json};

use super::defaults::EDIT_COMMANDS;
use super::draft::{Draft, is_storable, listed};
use super::paths::{Anchors, restricted};
use super::settings::{List, Mode, Settings};
use super::tools::Tool;
use crate::projection::Dialect;
use crate::rules::commands::{CommandRule, DenyList, RuleError};
use crate::shell::{Invocation, analyse_commands};

/// Claude Code lets no rule with a wildcard approve these, since they run their arguments.
const NEVER_BY_PREFIX: [&str; 4] = ["watch", "setsid", "ionice", "flock"];
/// What they change is held to `paths.write`, which a rule about the command does not open.
const CHANGE_FILES: [&str; 10] = ["mkdir", "touch", "rm", "rmdir", "mv", "cp", "ln", "chmod", "sed", "tee"];
/// Without arguments, these run what is piped into them.
const INTERPRETERS: [&str; 10] = ["sh", "bash", "zsh", "dash", "fish", "python", "python3", "node", "perl", "ruby"];

/// Claude Code asks about these whatever a rule with a wildcard allows.
const ALWAYS_ASKED: [&str; 6] = ["find -exec", "find -execdir", "find -delete", "watch", "setsid", "ionice"];
/// An allow of ours would cover a command in these spellings, which Claude Code takes for other commands.
const OTHER_SPELLINGS: [&[&str]; 3] = [
    // They may lead out of the project.
    &["git -C", "cd /*", "cd *..*", "cd *:/*", "cd -", "pushd"],
    // Claude Code does not look behind them.
    &["env", "eval", "exec", "sh -c", "bash -c", "zsh -c", "dash -c", "xargs -*", "busybox", "caffeinate"],
    // They make a read-only command write.
    &["sed -i", "sort -o"],
];
/// What no rule of ours can ask about.
const STILL_WIDER: [&str; 2] = [
    "Lines such as `cd src && git status` and `ls | jq -R` run, which Claude Code may ask about for their form alone.",
    "On omp an allowed command also runs outside the project, if the call names that folder as its `cwd`.",
];

/// The text without Claude Code's escapes, and with a final `:*` as ` *`.
fn normalised(specifier: &str) -> String {
    let text = specifier.replace("\\(", "(").replace("\\)", ")").replace("\\\\", "\\");
    text.strip_suffix(":*").map_or_else(|| text.clone(), |start| format!("{} *", start.trim_end()))
}

fn entry(words: &str, is_exact: bool) -> Result<Value, RuleError> {
    CommandRule::parse(words).and_then(|_| is_storable(words).then_some(()).ok_or(RuleError::TooLong))?;
    Ok(if is_exact { json!({ "exact": words }) } else { words.into() })
}

fn is_star(word: &str) -> bool {
    word.chars().all(|one| one == '*')
}

pub fn allow(specifier: &str, mode: Mode, draft: &mut Draft) -> Option<String> {
    let text = normalised(specifier);
    let program = text.split_whitespace().next().unwrap_or_default();
    if text.contains('*') && NEVER_BY_PREFIX.contains(&program) {
        return Some("left out, since Claude Code asks about this program all the same".into());
    }
    let start = text.strip_suffix(" *").unwrap_or(&text).trim_end();
    let allowed = match entry(start, !text.ends_with('*')) {
        Ok(allowed) => allowed,
        Err(error) => return Some(format!("left out, since it {}", cause_of(&error))),
    };
    // Only as a rule's single star may a final one stand for nothing.
    let outcome = if start.contains('*') && text.split_whitespace().any(is_star) {
        let Some(starless) = without_lone_star(&text) else {
            return Some("left out, since a * of ours may also stand for no word".into());
        };
        draft.add("commands", mode.list_for(List::Ask), [starless.clone()]);
        Some(format!("carried over, but for {}: a * of ours may also stand for no word", listed([&starless])))
    } else if start.trim_end_matches('*').contains('*') {
        Some("its * now stays within one word, and stands for itself in quotes".into())
    } else {
        let changes_files = CHANGE_FILES.contains(&program) && mode != Mode::AcceptEdits;
        changes_files.then(|| "carried over, but the files that it changes are held to paths.write".into())
    };
    draft.add("commands", List::Allow, [allowed]);
    outcome
}

/// Adds an ask for each spelling that only an allow of ours would cover, and notes the allows that those override.
pub fn ask_about_other_spellings(settings: &Settings, draft: &mut Draft) {
    let allows = settings.rules.iter().filter(|rule| rule.list == List::Allow && Tool::of(rule) == Tool::Bash);
    let allows = allows.filter(|_| settings.mode != Mode::Plan);
    let allows: Vec<_> = allows.filter_map(|rule| Some((rule, normalised(rule.specifier()?)))).collect();
    let starts = allows.iter().filter_map(|(_, text)| Some(text.strip_suffix('*')?.trim_end()));
    let starts = starts.chain(EDIT_COMMANDS.into_iter().filter(|_| settings.mode == Mode::AcceptEdits));
    let starts: foldhash::HashSet<_> = starts.collect();
    let is_allowed = |words: &str| starts.contains(words) || words.split(' ').take(1).all(|it| starts.contains(it));
    let asked: Vec<_> =
        OTHER_SPELLINGS.concat().into_iter().filter(|words| !is_allowed(words)).chain(ALWAYS_ASKED).collect();

    let list = settings.mode.list_for(List::Ask);
    draft.add("commands", list, asked.iter().copied());
    // Alone, it leads to the home folder.
    draft.add("commands", list, (!is_allowed("cd")).then(|| json!({ "exact": "cd" })));
    draft.wider.extend(STILL_WIDER);

    let noted: foldhash::HashSet<_> = draft.notes.iter().map(|note| note.rule.clone()).collect();
    let asks = DenyList::new(asked.iter().filter_map(|words| CommandRule::parse(words).ok()).collect());
    for (rule, text) in allows.iter().filter(|(rule, _)| !noted.contains(&rule.text)) {
        let invocation =
            Invocation { line: text.trim_end_matches('*'), cwd: None, variables: &[], dialect: Dialect::Bash };
        let found = analyse_commands(&invocation, None).ok().and_then(|line| asks.find_in(&line));
        let ask = found.filter(|(_, found)| found.is_sure).and_then(|(_, found)| asked.get(found.rule));
        if let Some(ask) = ask {
            draft.note("allow", &rule.text, format!("carried over, but \"{ask}\" in commands.{} wins", list.name()));
        }
    }
}

/// The command that has no word in the place of the lone star of `text`, if that is its only star.
fn without_lone_star(text: &str) -> Option<Value> {
    let is_only = text.matches('*').count() == 1 && !text.contains(['"', '\'']);
    let words: Vec<_> = text.split_whitespace().filter(|word| !is_star(word)).collect();
    entry(&words.join(" "), true).ok().filter(|_| is_only)
}

/// The error without its remedy, which is meant for the author of a policy.
fn cause_of(error: &RuleError) -> String {
    match error {
        RuleError::Operator(_) | RuleError::NotSimple => "is more than one command",
        RuleError::Redirection => "holds a redirection",
        RuleError::Substitution => "holds a variable or a substitution",
        RuleError::TooLong => "is too long",
        _ => "is not the plain words of a command",
    }
    .into()
}

/// A rule of a deny or an ask list.
pub fn restrict(specifier: &str, list: List, anchors: &Anchors, draft: &mut Draft) -> Option<String> {
    let given = normalised(specifier);
    let text = given.strip_prefix("command:").unwrap_or(&given).replace(":* ", " * ");
    let text = ["\"$HOME\"", "${HOME}", "$HOME"].iter().fold(text, |text, home| text.replace(home, "~"));
    let start = text.strip_suffix(" *").unwrap_or(&text).trim();
    let is_plain = !start.trim_end_matches('*').contains('*') && !start.starts_with('*');
    let entries = match entry(start, !text.ends_with('*')) {
        Ok(plain) if is_plain => vec![plain],
        _ if text.contains(['|', '&', ';', '>']) && !text.contains(['"', '\'']) => {
            return Some(restrict_line(&text, list, anchors, draft));
        }
        _ => readings(&text),
    };
    draft.add("commands", list, entries.clone());
    let is_same = |entry: &Value| text == given && entry.get("exact").unwrap_or(entry) == start;
    let variables =
        if text.contains(['$', '`']) { "; a word that cannot be known there counts as unknown" } else { "" };
    match &entries[..] {
        [] => Some("left out, since it names no command".into()),
        [only] if is_same(only) && (is_plain || text.ends_with('*')) => None,
        _ => Some(format!("became {}{variables}", listed(&entries))),
    }
}

/// Rules that between them match every command whose text `text` matches.
fn readings(text: &str) -> Vec<Value> {
    // Quotes are gone from the words that we match.
    let has_quotes = text.contains(['"', '\'']);
    let text = text.replace(['"', '\'', '\0', char::REPLACEMENT_CHARACTER], "*");
    let words: Vec<_> = text.split_whitespace().collect();
    let Some((program, rest)) = words.split_first() else { return Vec::new() };
    let rest: Vec<_> = rest.iter().flat_map(|word| spread(word)).collect();
    let before_rest = |start: Vec<String>| [start, rest.clone()].concat();
    let mut all = vec![before_rest(spread(program))];
    if program.trim_end_matches('*').contains('*') {
        all.push(before_rest(vec![literal(program), "*".into()]));
    }
    if program.starts_with('*') && !is_star(program) {
        all.first_mut().into_iter().for_each(|words| words.insert(0, "*".into()));
    }
    // Several words of the text may lie in one quoted word of the command.
    let (start, after) = text.split_once('*').unwrap_or((&text, ""));
    let is_phrase = |piece: &str| !piece.starts_with(' ') && piece.trim().contains(' ');
    if after.split('*').any(is_phrase) || (has_quotes && !is_star(after.trim())) {
        let pieces = after.split('*').map(str::trim).filter(|piece| !piece.is_empty());
        let start = format!("{start}*");
        let start = start.split_whitespace().map(literal);
        all.push(start.chain(pieces.map(|piece| format!("*{}*", literal(piece)))).collect());
    }
    let usable = |mut words: Vec<String>| {
        words.dedup_by(|word, before| is_star(word) && is_star(before));
        words.pop_if(|last| is_star(last));
        // A rule that is too long holds for all that starts as it does.
        [words.len(), 8, 1].into_iter().find_map(|count| entry(&words.get(..count)?.join(" "), false).ok())
    };
    let mut entries: Vec<_> = all.into_iter().filter_map(usable).collect();
    if entries.is_empty() && words.iter().all(|word| is_star(word)) && !has_quotes {
        entries.push("*".into());
    }
    entries.dedup();
    entries
}

/// A star inside a word may cover spaces, so `a*b` is `a* *b *`. What starts with a star we find in any word.
fn spread(word: &str) -> Vec<String> {
    let pieces: Vec<_> = word.split('*').collect();
    let star = |is_there| if is_there { "*" } else { "" };
    let named = pieces.iter().enumerate().filter(|(_, piece)| !piece.is_empty());
    let words = named.map(|(at, piece)| format!("{}{}{}", star(at > 0), literal(piece), star(at + 1 < pieces.len())));
    words.chain(word.contains('*').then(|| "*".into())).collect()
}

/// The text as one word, in which only stars are special.
fn literal(text: &str) -> String {
    let is_plain = |piece: &str| piece.chars().all(|one| one.is_alphanumeric() || "-_./:=~@%+".contains(one));
    let quoted = |piece: &str| if is_plain(piece) { piece.to_owned() } else { format!("'{piece}'") };
    text.split('*').map(quoted).collect::<Vec<_>>().join("*")
}

/// A text with operators. Claude Code matches each command of a line alone, so this is about what its author meant.
fn restrict_line(text: &str, list: List, anchors: &Anchors, draft: &mut Draft) -> String {
    let has_name = |part: &&str| part.contains(char::is_alphanumeric);
    let target = text.rsplit_once('>').and_then(|(_, after)| after.split_whitespace().next()).filter(has_name);
    if let Some(target) = target.filter(|target| !target.contains(['&', '|', ';']) && *target != "/dev/null") {
        let target = if target.starts_with('/') { format!("/{target}") } else { target.into() };
        let patterns: Vec<Value> = restricted(&target, anchors).0.into_iter().map(Value::from).collect();
        draft.add("paths.write", list, patterns.clone());
        return format!("became {} in paths.write.{}", listed(&patterns), list.name());
    }
    let line = text.split('>').next().unwrap_or_default();
    let Some(command) = line.rsplit(['|', '&', ';']).find(has_name).map(str::trim) else {
        return "left out, since it names no command".into();
    };
    let named = command.split(['*', ' ']).find(|word| !word.is_empty() && *word != "sudo");
    if let Some(interpreter) = named.filter(|word| INTERPRETERS.contains(word) && line.contains('|')) {
        let entries = [json!({ "exact": interpreter }), json!({ "exact": format!("{interpreter} -") })];
        let entries: Vec<_> = entries
            .into_iter()
            .chain(interpreter.ends_with("sh").then(|| format!("{interpreter} -s").into()))
            .collect();
        draft.add("commands", list, entries.clone());
        return format!("became {}, whatever is piped in", listed(&entries));
    }
    if text.contains('>') {
        return "left out; the file of a redirection is held to paths.write".into();
    }
    let entries = readings(command.trim_start_matches(['*', ' ']));
    draft.add("commands", List::Ask, entries.clone());
    format!("a rule is about one command, so it became {} in commands.ask", listed(&entries))
}

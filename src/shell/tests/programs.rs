mod copies;
mod effects;
mod find;
mod git;
mod operands;
mod scripts;
mod searches;
mod wrappers;

use super::{Shell, check, commands, files};
use crate::disk::memory::MemoryDisk;
use crate::shell::testing::plant;

/// The parts of an answer of `Shell::files`, with one for each entry in braces.
fn parts(answer: &str) -> Vec<String> {
    let split = |part: &str| match part.trim_end_matches('}').split_once('{') {
        Some((root, entries)) => entries.split(',').map(|entry| format!("{root}{{{entry}}}")).collect(),
        None => vec![part.to_owned()],
    };
    answer.split(' ').flat_map(split).collect()
}

/// As `files`, where the answer may hold more than the row asks for.
#[track_caller]
fn at_least_on(shell: &Shell, rows: &[(&str, &str)]) {
    let lacking = rows.iter().filter_map(|(line, expected)| {
        let answer = shell.files(line);
        let found = parts(&answer);
        parts(expected).iter().any(|it| !found.contains(it)).then(|| format!("{line:?} lacks {expected}: {answer}"))
    });
    let lacking: Vec<_> = lacking.collect();
    assert!(lacking.is_empty(), "\n{}", lacking.join("\n"));
}

#[track_caller]
fn at_least(rows: &[(&str, &str)]) {
    at_least_on(&Shell::bash(), rows);
}

/// Fails with every line of which `claim` is false.
#[track_caller]
fn each(lines: &[&str], claim: impl Fn(&str) -> bool) {
    let wrong: Vec<_> = lines.iter().filter(|line| !claim(line)).collect();
    assert!(wrong.is_empty(), "{wrong:#?}");
}

#[track_caller]
fn may_run_anything(lines: &[&str]) {
    let shell = Shell::bash();
    each(lines, |line| {
        shell.line(line).commands.iter().any(|it| it.words.first().is_some_and(|it| it.program().is_none()))
    });
}

/// The targets that take in what lies behind the links beneath them, each as its access and its path.
fn behind_links(shell: &Shell, line: &str) -> String {
    let targets = shell.line(line).targets.into_iter().map(|it| it.target);
    let following = targets.filter(|it| it.subtree.as_ref().is_some_and(|it| it.follows_links));
    let named = following.map(|it| format!("{}:{}", if it.names_only { "list" } else { it.access.name() }, it.path));
    named.collect::<Vec<_>>().join(" ")
}

#[test]
fn options_are_told_from_files() {
    files(&[
        ("head -n 3 a -c4 b --lines 5 c --bytes=6 -20 - -- -n", "r:a r:b r:c r:-n"),
        ("sort -rk 2 -o a b; uniq -f 1 c d; tee -a e", "r:b w:a r:c w:d w:e"),
        ("/usr/bin/cat a; ./cat b; CAT c", "r:a ?Program"),
        ("cat --odd a", "r:a ?Option"),
        ("head -20c a; tail -5c b", "r:a r:b ?Option"),
        ("sed --in-pl p a; sort --out b c", "r:a w:a r:c w:b ?Option"),
        ("wc --files0-from=a", "?Option"),
        ("sha256sum -c a", "r:a ?Option"),
        ("head -n \"$N\" a", "r:a"),
        ("rm \"s/$X\" \"./$X\" \"/$X\"", "d:s/… ?Word"),
        ("head -n $N a", "r:a ?Word"),
        ("xxd -ps a; xxd -l 8 b c", "r:a r:b w:c"),
        ("xxd -us a", "?Option"),
        ("strings @a", "r:@a ?Option"),
        ("dd if=a of=b bs=1; date -f c; xargs -a d", "r:a w:b r:c r:d"),
        ("diff -u a.txt s; diff -r -x '*.ts' s out", "r:a.txt r:s{a.ts} r:s{d/k.pem} r:out{o.js}"),
        ("jq --arg a b --rawfile c d . e --args f", "r:d r:e"),
        ("jq '.include' a; jq 'import \"b\" as $b; .'", "r:a ?Script"),
        ("[ -f a -a b -nt c ]; test -z d; [[ -d e ]]", "n:a n:b n:c n:e"),
    ]);
}

#[test]
fn a_sed_script_that_reaches_files_is_not_seen() {
    let shell = Shell::bash();
    let seen = |script: &str| shell.files(&format!("sed -n '{script}' f"));
    for script in [
        "1,20p;$!d",
        "/w x/,/r/{s|w|e|g2;p}",
        "s/[^/]*w\\/$//",
        "\\,w,I d",
        "1a w x\\\nr y",
        ":w;N;bw",
        "y/w/e/;q5",
        "# w x",
        "s/[[:alpha:]/]/w/",
    ] {
        assert_eq!(seen(script), "r:f", "{script}");
    }
    for script in [
        "w x",
        "1r x",
        "R x",
        "W x",
        "e",
        "s/a/b/w x",
        "s/a/b/e",
        "s/a/b/ w x",
        "a x\nw y",
        "/[/]/w x",
        "bx;w y",
        "1{p;w x\n}",
        "s/a/b",
        "bx;a y\\\nw z",
    ] {
        assert!(seen(script).contains("r:f ?Script"), "{script}");
    }
    files(&[
        ("sed -e p -e 'w x' -e '1r y;p' f", "w:x r:y;p r:f ?Script"),
        ("sed -f a f", "r:f r:a ?Option"),
        ("sed \"s/$X//\" f", "r:f ?Word"),
        ("sed -i s/a/b/ f; sed -ni.bak p g", "r:f w:f r:g w:g w:g.bak"),
        ("sed -i '' s/a/b/ f; sed -i .bak p g", "r:f w:f r:g w:g w:g.bak"),
        ("sed -i'../*' p f", "r:f w:f ?Option"),
    ]);
}

#[test]
fn an_awk_script_that_reaches_files_is_not_seen() {
    let shell = Shell::bash();
    let seen = |script: &str| shell.files(&format!("awk -F: -v a=b '{script}' c=d f"));
    for script in [
        "NR>1 && /a|system/ {print $1 \">|\"}",
        "{print ($1>2); if (a>1 || b) n++}",
        "{print a/2} a>1",
        "{x=(a)/2} # y",
    ] {
        assert_eq!(seen(script), "r:f", "{script}");
    }
    for script in [
        "{system(\"a\")}",
        "{getline < \"a\"}",
        "{print > \"a\"}",
        "{printf(\"a\") >> b}",
        "{print | \"a\"}",
        "{print a,\nb > c}",
        "BEGIN{ARGV[1]=\"a\"}",
        "@include \"a\"",
        "{a=b/2; system(c); d=e/2}",
        "{a++ /2; print > b; c=d/ 2}",
        "/[/\"]/ {system(a)} /\"/",
    ] {
        assert!(seen(script).starts_with("r:f ?Script"), "{script}");
    }
}

#[test]
fn a_copy_arrives_at_its_destination_or_inside_it() {
    files(&[
        ("cp a.txt n; cp a.txt s; cp -t n b.txt", "r:a.txt w:n w:s/a.txt r:b.txt w:n/b.txt"),
        ("cp -r s/d out", "r:s/d{k.pem} w:out/d w:out/d/k.pem"),
        ("cp -r s/d/. out", "r:s/d/.{k.pem} w:out/. w:out/./k.pem"),
        (
            "cp -rT s s/d",
            "r:s{a.ts,d/k.pem} w:s/d{k.pem} w:s/d/a.ts w:s/d/d w:s/d/d/k.pem w:s/d/d/a.ts w:s/d/d/d w:s/d/d/d/k.pem",
        ),
        ("cp -rT s/d out", "r:s/d{k.pem} w:out w:out/k.pem"),
        ("mv s/d n", "r:s/d{k.pem} d:s/d{k.pem} w:n w:n/k.pem"),
        ("mkdir n; cp a.txt n", "w:n r:a.txt w:n/a.txt"),
        ("rmdir out; cp a.txt out", "d:out r:a.txt w:out w:out/a.txt"),
        ("touch x; cp -r s/d out", "w:x r:s/d{k.pem} w:out/d w:out/d/k.pem"),
        ("find a.txt -exec cp {} out \\;", "n:a.txt w:out/… r:a.txt ?Word"),
        ("cp *.txt", "r:a.txt w:b.txt ?Word"),
        ("cp -b a.txt b.txt", "r:a.txt w:b.txt ?Option"),
        ("ln -s ../.env s/n", "r:s/../.env w:s/../.env w:s/n"),
        ("ln .env s", "r:.env w:.env w:s/.env"),
    ]);
}

#[test]
fn files_are_made_changed_and_removed() {
    files(&[
        ("rm -f a; rm -r s; rmdir out", "d:a d:s{a.ts,d/k.pem} d:out"),
        ("cd s; rm -rf .*", ""),
        ("mkdir -p a/../b s/../c; touch -r x d", "w:a/../b w:a w:s/../c w:d"),
        ("chmod 600 a; chmod -x b; chown -R me s", "w:a w:b w:s{a.ts,d/k.pem}"),
        ("mktemp aXXX; mktemp -p s", "w:aXXX w:s/tmp.XXXXXXXXXX"),
    ]);
}

#[test]
fn a_mac_may_have_either_version_of_a_program() {
    let shell = Shell::on(plant(MemoryDisk::mac()));
    check(
        |line| shell.files(line),
        &[
            ("head a -n b", "r:a r:-n r:b"),
            ("grep --context x a b", "r:b r:a"),
            ("base64 -i a -o b", "r:a w:b"),
            ("sed -i -e p f", "r:f w:f w:f-e"),
            ("cp -R s/d/ out", "r:s/d/{k.pem} w:out/d w:out/d/k.pem w:out/. w:out/./k.pem"),
            ("grep -r --include='*d*' x s", "r:s{d/k.pem}"),
        ],
    );
}

#[test]
fn some_programs_outside_the_table_name_files_that_they_change() {
    files(&[
        ("install -m 644 a.txt s; install -d n", "w:s/a.txt w:n ?Program"),
        ("rsync -at s/d out", "w:out/d w:out/d/k.pem ?Program"),
        ("rsync -a --delete s/d/ out", "w:out w:out/k.pem d:out ?Program"),
        ("rsync -a --exclude '*.pem' s/d out", "w:out/d ?Program"),
        ("rsync -an s out; rsync -a s host:out; scp host:s/a.ts out", "w:out/a.ts ?Program"),
        ("perl -0777 -pi.bak -e x a b; perl -i x.pl c; ruby -pi -e x d; perl -pe x e", "w:a w:b w:c w:d ?Program"),
        ("awk -i inplace 1 a", "r:a w:a ?Option"),
        ("gzip -9 a; gzip -c b; shred -n 1 c; patch -p1 d e", "d:a w:c w:d ?Program"),
        ("curl -fsSLo a u; wget -qO- u; tar -czf b c; tar -xf d -C e; unzip f -d g", "w:a w:b w:e w:g ?Program"),
        ("curl -o \"$F\" --odd u", "?Program"),
    ]);
}

use super::*;
use crate::limits::{EXPANSION_BYTES, PATTERN_SEGMENTS};
use crate::rules::paths::pattern::PatternError;

fn add_all(patterns: &[String]) -> Result<(), PatternError> {
    let mut builder = RuleListBuilder::new(Effect::Deny, Platform::Linux);
    patterns.iter().try_for_each(|pattern| builder.add(pattern.clone()))
}

#[test]
fn a_folder_is_covered_with_all_beneath_it_however_it_is_spelled() {
    for pattern in [
        "a/b",
        "a/b/",
        "a/b/**",
        "./a//b/.",
        "a/x/../b",
        "/w/a/b",
        "/../w/a/b",
        "../w/a/b",
        "~/../../w/a/b",
        "a/b/**/**",
    ] {
        let (inside, outside) = (["a/b", "a/b/.c/d"], ["a", "a/bc", "x/a/b"]);
        denying(linux(), &[pattern]).refuses(&inside).permits(&outside);
        allowing(linux(), &[pattern]).permits(&inside).refuses(&outside);
    }
    allowing(linux(), &["."]).permits(&[".", "a/b"]).refuses(&["/x", "/w2"]);
    denying(linux(), &["."]).refuses(&[".", "a/b"]).permits(&["/x"]);
    denying(linux().folder("/w/a"), &[".."]).in_folder("/w/a").refuses(&["/w/b"]).permits(&["/x"]);
    denying(linux(), &["~"]).refuses(&["/home/me/a"]).permits(&["~", "/home/you"]);
}

#[test]
fn wildcards_stay_in_a_segment_and_match_dotfiles_and_whole_characters() {
    let (matched, others) = (["s/.a.ts", "s/.ts", "t/é", "t/😀", "u/a.b.c"], ["s/d/a.ts", "s/a.tsx", "t/ab", "u/a.b"]);
    denying(linux(), &["s/*.ts", "t/?", "u/*.b.*"]).refuses(&matched).permits(&others);
    allowing(linux(), &["s/*.ts", "t/?", "u/*.b.*"]).permits(&matched).refuses(&others);
}

#[test]
fn a_double_star_crosses_segments_wherever_it_stands() {
    for pattern in ["s/**/*.ts", "s/**.ts", "s/***.ts"] {
        allowing(linux(), &[pattern]).permits(&["s/a.ts", "s/d/e/a.ts"]).refuses(&["a.ts", "s/d/a.js"]);
    }
    denying(linux(), &["s/a**/z"]).refuses(&["s/a/z", "s/ab/z", "s/ab/c/d/z"]).permits(&["s/b/a/z", "s/a/y"]);
    denying(linux(), &["s/a**b**c"]).refuses(&["s/abc", "s/a/b/c"]).permits(&["s/a/c"]);
}

#[test]
fn braces_alternate_and_nest_and_without_a_comma_are_text() {
    let rules = allowing(linux(), &["{a,b/{c,d}}/x.{ts,}", "{name}/{e,f}"]);
    rules.permits(&["a/x.ts", "b/d/x.", "{name}/f"]).refuses(&["b/x.ts", "name/e", "{a,b"]);
    denying(linux(), &["{.env,conf/k}"]).refuses(&["s/.env", "conf/k"]).permits(&["s/conf/k"]);
    denying(linux(), &["*.{pem}", "s/{}"]).refuses(&["a.pem", "a.{pem}", "s/{}"]).permits(&["a.key", "s/a"]);
    denying(linux(), &["x,y"]).refuses(&["x,y"]).permits(&["x"]);
}

#[test]
fn a_bare_name_denies_at_any_depth_and_allows_only_at_the_top() {
    let patterns = [".env", "*.pem", "vault/"];
    let (top, deeper) = ([".env", "k.pem", "vault/a"], ["s/.env", "s/t/k.pem", "s/vault/a", "/etc/x/.env"]);
    denying(linux(), &patterns).refuses(&top).refuses(&deeper).permits(&[".envrc", "pem"]);
    allowing(linux(), &patterns).permits(&top).refuses(&deeper);
    denying(linux(), &["**/a/b"]).refuses(&["a/b", "s/a/b/c", "/etc/a/b"]).permits(&["a/c/b"]);
    allowing(linux(), &["**/a/b"]).permits(&["a/b", "s/a/b/c"]).refuses(&["/etc/a/b"]);
    denying(linux(), &["./u", "./v/**"]).refuses(&["u", "v"]).permits(&["s/u", "s/v"]);
}

#[test]
fn folders_above_the_working_folder_are_not_depth_for_a_file_inside_it() {
    denying(linux(), &["w"]).permits(&["a"]).refuses(&["s/w/a", "/x/w/a"]);
}

#[test]
fn an_allow_that_ends_in_a_wildcard_covers_only_what_it_matches() {
    allowing(linux(), &["s/*", "t/?", "u/*/", "v/*/src"])
        .permits(&["s/a", "t/a", "u/a/b", "v/a/src/b"])
        .refuses(&["s", "s/a/b", "t/a/b"]);
    allowing(linux(), &["d/*.md", "e/*.d/", "p/*-ui", "v1.2"])
        .permits(&["d/a.md", "e/a.d/b", "p/a-ui/b", "v1.2/b"])
        .refuses(&["d/a.md/run.sh"]);
    denying(linux(), &["s/*"]).refuses(&["s/a", "s/a/b"]).permits(&["s"]);
    allowing(linux(), &["s/*", "s/*/"]).permits(&["s/a/b"]);
    allowing(linux(), &["s/*/", "s/*"]).permits(&["s/a/b"]);
    allowing(linux(), &[]).refuses(&["a"]);
}

#[test]
fn brackets_deny_both_ways_and_allow_only_as_written() {
    let patterns = ["app/[id]", "x/[ab]*.ts", "y/[^a]", "z/[", "k/*.[ch]"];
    let (written, classes) =
        (["app/[id]/p", "x/[ab]1.ts", "y/[^a]", "z/[", "k/a.[ch]"], ["app/i/p", "x/a1.ts", "y/b", "k/a.c"]);
    denying(linux(), &patterns).refuses(&written).refuses(&classes).permits(&["app/x", "y/a"]);
    allowing(linux(), &patterns).permits(&written).refuses(&classes);
}

#[test]
fn a_pattern_that_would_silently_match_nothing_is_malformed() {
    for (patterns, error) in [
        (&["", "{a,}"][..], PatternError::Empty),
        (&["!a", "{a,!b}"], PatternError::Negated),
        (
            &[".env ", " a", "{a, b}", "*.{pem, key}", "{a ,b}/c", "\u{feff}a", "a\u{200b}", "a\r"],
            PatternError::OuterSpace,
        ),
        (&[r"src\gen"], PatternError::Backslash),
        (&["$HOME/.ssh", "${HOME}/a", "$XDG_DIR2", "%APPDATA%/a", "~me/a", "file:///a"], PatternError::Unexpanded),
        (&["${workspaceFolder}/a", "$(pwd)/a", "%AppData%/a", "/home/$USER/.ssh", "{a,$B}"], PatternError::Unexpanded),
        (&["*.@(pem|key)", ".env.(local|prod)", "log{1..3}.txt"], PatternError::ForeignAlternatives),
        (&["a/*/../b", "**/../b"], PatternError::ParentOfWildcard),
        (&["{a,b", "a}"], PatternError::UnbalancedBraces),
    ] {
        for pattern in patterns {
            assert_eq!(add_all(&[(*pattern).into()]), Err(error.clone()), "{pattern:?}");
        }
    }
    assert_eq!(
        add_all(
            &[
                "~$*.docx",
                "$id/a",
                "$Id",
                "$1",
                "%a",
                "%A",
                "?HOME",
                "(a)/b | c",
                "{..,a}/b",
                "{../a}",
                "./!a",
                "sp ace",
                "ab:/c",
                "abc//d",
                "~/a"
            ]
            .map(String::from)
        ),
        Ok(())
    );
}

#[test]
fn patterns_that_would_blow_up_meet_a_limit() {
    for bomb in [
        "{a,b}".repeat(800),
        "a**".repeat(12) + &"x".repeat(4_000),
        "a**".repeat(1_300),
        "{".repeat(1_300) + &",}".repeat(1_300),
    ] {
        assert_eq!(add_all(&[bomb]), Err(PatternError::TooManyAlternatives));
    }
    let growing_by_2000 = |count| vec![format!("{{a,b}}{}", "x".repeat(998)); count];
    assert_eq!(add_all(&growing_by_2000(EXPANSION_BYTES / 2_000)), Ok(()));
    assert_eq!(add_all(&growing_by_2000(EXPANSION_BYTES / 2_000 + 1)), Err(PatternError::TooManyAlternatives));

    let mut deep = vec!["a/".repeat(2_000); PATTERN_SEGMENTS / 2_000];
    assert_eq!(add_all(&deep), Ok(()));
    deep.push("a".into());
    assert_eq!(add_all(&deep), Err(PatternError::TooManySegments));
}

#[test]
fn many_stars_match_without_backtracking() {
    let (name, folders) = ("a".repeat(250), "a/".repeat(250));
    denying(linux(), &[&("*a".repeat(100) + "b"), &("**/a/".repeat(100) + "b")]).permits(&[&name, &folders]);
}

#[test]
fn without_a_home_folder_a_rule_about_it_refuses() {
    let homeless = |mut rules: Rules| {
        rules.workspace.home = None;
        rules
    };
    homeless(denying(linux(), &["~/.ssh"])).refuses(&["a"]);
    homeless(allowing(linux(), &["~", "a"])).refuses(&["/home/me/a"]).permits(&["a"]);
}

#[test]
fn a_deny_also_matches_what_other_matchers_would_take_it_for() {
    denying(linux(), &["/vault/**", "/.env"])
        .refuses(&["vault/a", ".env", "/vault/a"])
        .permits(&["s/vault/a", "s/.env"]);
    denying(linux(), &["/app/[...id]", "/??.key", "*/a..b"]).refuses(&["app/[...id]/k", "ab.key", "s/t/a..b"]);
    denying(linux(), &["//vault"]).refuses(&["/vault/a"]).permits(&["vault/a"]);
    for pattern in [".ssh/**", ".ssh/**/*", "*/.ssh/*"] {
        denying(linux(), &[pattern]).refuses(&[".ssh/id", "s/t/.ssh/id", "/home/me/.ssh/id"]).permits(&["ssh/id"]);
    }
    denying(linux(), &["*/*"]).refuses(&["s/a"]).permits(&["a", "/etc/a"]);
    allowing(linux(), &["/vault", "keys/**", "*/d/*"]).refuses(&["vault/a", "s/keys/a", "d/a", "s/t/d/a"]);
}

#[test]
fn a_spelling_from_elsewhere_is_malformed_and_its_message_gives_the_right_one() {
    for (pattern, advice) in [
        ("Read(./.env)", r#"alone: "./.env""#),
        ("edit(docs)", r#"alone: "docs""#),
        ("Open(*.pem)", r#"alone: "*.pem""#),
        ("*.pem,*.key", r#""*.pem", "*.key""#),
        ("a.pem, b.key", r#""a.pem", "b.key""#),
        ("secrets/,keys", r#""secrets/", "keys""#),
        (".env*,vault", r#"".env*", "vault""#),
        ("id_rsa,id_dsa", r#""id_rsa", "id_dsa""#),
        ("id_rsa*, id_dsa*", r#""id_rsa*", "id_dsa*""#),
        ("id_rsa id_dsa", r#""id_rsa", "id_dsa""#),
        ("conf/keys,vault", r#""conf/keys", "vault""#),
        ("Makefile,Dockerfile", r#""Makefile", "Dockerfile""#),
        ("docs/adr,docs/rfc", r#""docs/adr", "docs/rfc""#),
        ("*secret*,*token*", r#""*secret*", "*token*""#),
        ("*secret* *token*", r#""*secret*", "*token*""#),
        ("vault/* #keys", r#"alone: "vault/*""#),
        ("['.env']", r#"alone: ".env""#),
        ("'.env',", r#"alone: ".env""#),
        (".env;.npmrc", r#"".env", ".npmrc""#),
        ("*.pem *.key", r#""*.pem", "*.key""#),
        ("secrets|keys", r#""secrets", "keys""#),
        (".env\r\nvault", r#"".env", "vault""#),
        (".env # secrets", r#"alone: ".env""#),
        ("vault # the keys", r#"alone: "vault""#),
        ("*.pem #keys", r#"alone: "*.pem""#),
        ("*.pem // keys", r#"alone: "*.pem""#),
        ("# secrets", "leave this entry out"),
        ("'*.pem'", r#"alone: "*.pem""#),
        ("\u{201C}.env\u{201D}", r#"alone: ".env""#),
        ("{{cwd}}/x", "placeholder"),
        ("<project>/x", "placeholder"),
        ("$env:USERPROFILE/x", "variable"),
        ("src/!(a.ts)", "except"),
        ("+(a).pem", "{a,b}"),
        ("k[[:digit:]]", "[0-9]"),
        ("^.*pem$", "write a glob"),
    ] {
        let message = add_all(&[pattern.into()]).map_err(|error| error.to_string());
        assert!(message.as_ref().is_err_and(|message| message.contains(advice)), "{pattern}: {message:?}");
    }
}

#[test]
fn real_names_stay_valid() {
    let names = [
        "app/(auth)/[id]",
        "app/[[...slug]]",
        "Smith, J.md",
        "J. Smith, Jr.md",
        "Smith, John",
        "Smith,John.md",
        "2020,2021",
        "my notes",
        "hello,world.txt",
        "report, final.pdf",
        "first_draft final_version.docx",
        "salt, pepper and oil.md",
        "notes #1.md",
        "C# notes.md",
        "Report(1)",
        "a,b.txt",
        "v1.2, final.md",
        "*(copy)*",
        "c++(notes)",
        "Node.js notes.md",
        "it's",
        "#*#",
        "{{a,b},c}",
        "*.{pem,key}",
        "[a,b].txt",
        "people/Smith, J/notes.md",
        "rcs/*,v",
        "notes/* #1.md",
        "* copy*",
        "['\"]",
    ];
    for name in names {
        assert_eq!(add_all(&[name.into()]), Ok(()), "{name}");
    }
}

#[test]
fn an_exception_need_not_spell_a_working_folder_that_is_denied() {
    for all in [".", "**"] {
        rules(linux(), &json!({ "read": { "deny": [all, "vault"], "except": ["src", "*.md"] } }))
            .permits(&["src/d/a", "a.md", "docs/a.md"])
            .refuses(&["a", "docs/a", "vault/a.md", "vault/src/a"]);
    }
    rules(linux(), &json!({ "read": { "deny": ["**"], "except": ["src"] } })).refuses(&["/usr/src/a"]);
    rules(linux(), &json!({ "read": { "deny": ["//"], "except": ["src"] } })).refuses(&["src/a"]);
}

use super::{Shell, check, commands, files};
use crate::shell::Effect;

#[test]
fn a_wrapper_comes_before_what_it_runs() {
    commands(&[
        (
            "env -u A B=1 timeout -s 9 5 nice -5 a b",
            "env -u A B=1 timeout -s 9 5 nice -5 a b; timeout -s 9 5 nice -5 a b; nice -5 a b; a b",
        ),
        ("sudo -u me A=1 a", "sudo -u me A=1 a; a"),
        ("command a; command -v b; exec c", "command a; a; command -v b; exec c; c"),
        ("/opt/x/env a", "/opt/x/env a; a"),
        ("xargs -n1 a b", "xargs -n1 a b; a b …"),
        ("xargs -I% a x%y z", "xargs -I% a x%y z; a x?y z"),
        ("find s -exec a {} + -ok b {}.c \\;", "find s -exec a {} + -ok b {}.c ;; a s…; b ?.c"),
        ("find -odd -exec a \\;", "find -odd -exec a ;; a"),
        ("fd -x a b", "fd -x a b; a b …"),
        ("bash -o pipefail -ec 'a $1' x y", "bash -o pipefail -ec <a $1> x y; a y"),
        ("sh <<E\na\nE\nbash <<< b", "sh; a; bash; b"),
        ("eval a 'b;' c", "eval a b; c; a b; c"),
        ("watch -n1 'a | b'; env -S 'c d'", "watch -n1 <a | b>; a; b; env -S <c d>; c d"),
        ("trap 'a' EXIT; b", "trap a EXIT; b; a"),
        ("npx -y a; uv run b; mise exec x -- c", "npx -y a; a; uv run b; b; mise exec x -- c; c"),
        (
            "python3 -um a -c b; python -c c; arch -arm64 d; op run -- e",
            "python3 -um a -c b; a -c b; python -c c; arch -arm64 d; d; op run -- e; e",
        ),
        ("su -c a; flock f -c b; git rebase -x c", "su -c a; a; flock f -c b; b; git rebase -x c; c"),
        ("git rebase --exe a; script -q f b -c", "git rebase --exe a; a; script -q f b -c; b -c"),
        ("sh -c 'a {b,c}'; bash -c 'd {e,f}'", "sh -c <a {b,c}>; a b c; a {b,c}; bash -c <d {e,f}>; d e f"),
        ("sh -c 'a ~+/b'", "sh -c <a ~+/b>; a /w/b; a ~+/b"),
        ("git submodule foreach a; parallel b ::: c", "git submodule foreach a; a; parallel b ::: c; b …"),
    ]);
}

#[test]
fn a_command_that_the_line_does_not_spell_may_be_any() {
    let shell = Shell::bash();
    let is_hidden = |line: &str| {
        shell.line(line).commands.iter().any(|it| it.words.first().is_some_and(|it| it.program().is_none()))
    };
    for line in [
        "$X a",
        "a | sh",
        "a | bash -s",
        "bash <(a)",
        ". /dev/stdin",
        "sh -c \"$X\"",
        "eval \"$(a)\"",
        "pwsh -c a",
        "sudo -i",
        "timeout --odd 5 a",
        "env $X a",
        "xargs sh -c",
        "xargs -I{} sh -c 'a {}'",
        "git -c alias.x=push x",
        "git -c \"$X\" log",
        "alias a=b",
        "awk '{system(a)}'",
        "sed e",
        "sed s/a/b/e",
        "GIT_CONFIG_KEY_0=alias.x git x",
        "hash -p b a",
        "set -k",
        "shopt -so keyword",
        "trap \"$X\" EXIT",
        "PS4='$(a)'",
        "a && f() { b; }; f",
        "f() { a; }; export -f f",
        "sh -c 'a &>f b'",
        "sh -c '[[ a || b ]]'",
        "env 'BASH_FUNC_a%%=() { b; }' bash -c a",
    ] {
        assert!(is_hidden(line), "{line}");
    }
    // Arithmetic runs the substitutions in an index.
    for line in [
        "x='a[$(b)]'; : $((x))",
        "x=$(a); ((x))",
        "read x; [[ $x -eq 1 ]]",
        "let 'a[$(b)]'",
        "[ -v 'a[$(b)]' ]",
        "read 'a[$(b)]'",
        "printf -v 'a[$(b)]' x",
        "unset 'a[$(b)]'",
        "declare -i x",
        "declare -a x='($(b))'",
        "x=$(a); : ${y:x}",
        "x=$(a); : ${y[x]}",
        "x=$(a); : ${!x}",
        ": ${x@P}",
        "RANDOM=$(a)",
        "x=$(a); y[x]=1",
        "y[$(a)]=1",
        "declare -a x='($(b) y=()'",
        "declare -a x+='($(b))'",
        "a; : $((_))",
        "f() { : $(($1)); }; f \"$(a)\"",
    ] {
        assert!(is_hidden(line), "{line}");
    }
    for line in [
        "bash x.sh",
        "sh < x.sh",
        "\"$D\"/bin/a",
        "git -c user.name=\"$X\" commit",
        "i=0; while a; do i=$((i+1)); done",
        "n=$(a | wc -l); [[ $n -gt ${M:-3} ]]",
        "for i in 1 2; do : $((i*N)); done",
        "a; [[ $? -eq 0 ]]",
        "read -r -p 'x y' a b",
        "for ((i=0; i<3; i++)); do a $i; done",
        "declare -a x=(a b)",
        "trap b EXIT",
        "for i in 1 2; do x[i + 1]=$(a); x[$i]+=b; done",
        "declare -A x; x[key]=1",
    ] {
        assert!(!is_hidden(line), "{line}");
    }
}

#[test]
fn a_function_is_followed_at_each_call() {
    files(&[
        ("f() { cat \"$1\"; shift; cat \"$@\"; }; f a.txt .env b.txt", "r:a.txt r:.env r:b.txt"),
        ("f() { cd s; }; f; cat a.ts", "r:s/a.ts"),
        ("f() { a && return; cd s; }; f; cat x", "r:s/x r:x ?Program"),
        ("x=.env; f() { local x=a.txt; cat $x; }; f; cat $x", "r:a.txt ?Word"),
        ("x=.env; local x=a.txt; cat $x", "?Word"),
        ("f() { cat .env; }", "r:.env"),
        ("cat() { :; }; cat .env; command cat a.txt", "r:a.txt"),
        ("x=a.txt; trap 'cat $x' EXIT", "r:a.txt"),
        ("x=a.txt; trap 'cat $x' EXIT; x=.env; true && exit; x=a.txt", "?Word"),
        ("(trap 'cat x' EXIT; cd s)", "r:x ?Folder"),
        ("trap 'cd s' DEBUG; cat x", "r:x ?Script"),
    ]);
}

#[test]
fn a_command_knows_whether_it_changes_anything() {
    let shell = Shell::bash();
    let effect = |line: &str| shell.without_disk(line).commands.iter().map(|it| it.effect).max().unwrap();
    for line in [
        "echo $X",
        "cd s",
        "pwd",
        "a=1",
        "head -20",
        "sort | uniq -c",
        "sed s/a/b/",
        "grep x",
        ": | rg x",
        "[ -n \"$X\" ]",
        "set -eo pipefail",
        "echo > f",
    ] {
        assert_eq!(effect(line), Effect::Inert, "{line}");
    }
    for line in [
        "head f",
        "head < f",
        "cat $X",
        "ls \"$X\"",
        "grep -r x *",
        "rg x",
        "env",
        "date +%s",
        "git log -p",
        "git diff $(git merge-base HEAD main)",
        "b=$(git branch --show-current); git log \"$b\"..HEAD",
        "git branch -a",
        "find . -exec cat {} +",
        "find . -exec grep -e \"$X\" {} +",
    ] {
        assert_eq!(effect(line), Effect::Reads, "{line}");
    }
    for line in [
        "sed -n p $X",
        "sort *",
        "git diff \"$X\"",
        "git diff $(git rev-parse --output=f)",
        "git diff $(git merge-base a b)-p",
    ] {
        assert_eq!(effect(line).min(Effect::Depends), Effect::Depends, "{line}");
    }
    for line in [
        "a",
        "./cat f",
        "cat --odd f",
        "sort * -o f",
        "git -c a.b=c log",
        "git branch x",
        "git stash",
        "date 0101",
        "sudo ls",
        "uniq a b",
        "xargs rm",
        "find . -exec rm {} +",
        "find $X",
        "find . -exec echo $X \\;",
        "find . -exec echo \"$X\" -delete -name \\;",
        "xxd a -p",
        "less '+!a' b",
        "cat < /dev/tcp/h/1",
        "set -a",
        "tee f",
    ] {
        assert_eq!(effect(line), Effect::Changes, "{line}");
    }
}

#[test]
fn a_command_has_the_variables_that_may_reach_it() {
    let shell = Shell { variables: vec![("e".into(), "0".into())], ..Shell::bash() };
    let variables = |line: &str| {
        let last = shell.without_disk(line).commands.pop().unwrap();
        last.variables
            .iter()
            .map(|it| format!("{}={}", it.name, it.value.as_deref().unwrap_or("?")))
            .collect::<Vec<_>>()
            .join(" ")
    };
    check(
        variables,
        &[
            ("a=1 B=$a c", "e=0 a=1 B=1"),
            ("A=1 b; c", "e=0"),
            ("a=1; B=2; export c=3; d", "e=0 B=2 c=3"),
            ("(A=1); read B; : ${C:=1} $((D=1)); printf -v E x; for F in 1; do f; done", "e=0 B=? C=? D=? E=? F=1"),
            ("unset A; env -u B C=1 d", "e=0 A=? B=? C=1"),
        ],
    );
}

#[test]
fn some_variables_make_a_programs_files_unknown() {
    files(&[
        ("PATH=. cat a.txt", "r:a.txt ?Variable(PATH)"),
        ("export LD_PRELOAD=x; cat a.txt", "r:a.txt ?Variable(LD_PRELOAD)"),
        ("GIT_DIR=x git log", "?Variable(GIT_DIR)"),
        ("RIPGREP_CONFIG_PATH=x rg x a.txt", "r:a.txt ?Variable(RIPGREP_CONFIG_PATH)"),
        ("GIT_PAGER=cat git log; FILE=a.txt; cat $FILE", "r:a.txt"),
        ("PATH=. npm test", "?Program"),
    ]);
}

#[test]
fn the_words_of_an_unknown_program_are_mentions() {
    let shell = Shell::bash();
    let mentions = |line: &str| {
        shell.line(line).mentions.iter().map(|it| it.path.replace("/w/", "")).collect::<Vec<_>>().join(" ")
    };
    check(
        mentions,
        &[
            ("./x a --f=b -fc @d *.txt", "./x a --f=b b -fc c @d d a.txt b.txt"),
            ("cd s && git -C d add k.pem", "s/d/-C s/d/d s/d/add s/d/k.pem"),
            ("kubectl get s; npm s/", "get s/"),
            ("git rm --cached a; git restore -S a; git reset -q a", "rm restore reset"),
            ("git reset -p a; git reset --hard b", "reset -p a reset --hard b"),
            ("git commit -am a --message=b -F c d; git checkout -b a", "commit -am m -F c d checkout -b"),
            ("git stash push -m a b", "stash push -m b"),
            ("git commit --odd -m a", "commit --odd -m a"),
            ("git branch -d s; git push a s", "branch -d push a"),
            ("$X .env; cat --odd a", ".env --odd a"),
            ("grep .env \"$F\"; echo .env", ""),
        ],
    );
}

#[test]
fn only_a_program_outside_the_table_can_be_excused() {
    let shell = Shell::bash();
    let is_excusable =
        |line: &str| shell.line(line).unseen.iter().map(crate::shell::Unseen::is_excusable).collect::<Vec<_>>();
    for line in [
        "npm test $X",
        "git commit -m \"$X\"",
        "git -c a.b=c push",
        "git branch -D x",
        "npx cat \"$F\"",
        "./cat a",
        "npm run build *.txt",
    ] {
        assert_eq!(is_excusable(line), [true], "{line}");
    }
    for line in ["cat -- \"$F\"", "cat --odd", "sed 'r x'", "git -c a.b=c log", "echo > $F"] {
        assert_eq!(is_excusable(line), [false], "{line}");
    }
}

#[test]
fn omp_changes_a_line_before_its_shell_reads_it() {
    let shell = Shell::omp();
    check(
        |line| shell.files(line),
        &[
            ("cat local://a", "?Word"),
            ("cat 'local:''/a'", "r:local:/a"),
            ("echo 'see local://a here' > a.txt", "w:a.txt"),
            ("echo 'x \"local://a;b\" y'", "?Command"),
            ("cd / && cat .env", "r:/.env r:.env"),
            ("cd @s && cat x", "r:@s/x ?Folder"),
            ("cd s && true & cat x", "r:x r:s/x"),
        ],
    );
}

#[test]
fn the_known_end_of_a_path_is_noted() {
    let shell = Shell::bash();
    let endings = |line: &str| {
        let endings =
            shell.line(line).endings.into_iter().map(|it| format!("{}:{}", it.target.access.name(), it.target.path));
        endings.collect::<Vec<_>>().join(" ")
    };
    check(
        endings,
        &[
            (
                r#"cat "$D/a" $D/b "s/$N.pem" "k$N" "$D/../c" "$F" a.txt"#,
                "read:/…/…/a read:/…/…/b read:/…/….pem read:/…/k… read:/…/c",
            ),
            (r#"cd "$D" && cat a > b"#, "write:/…/b read:/…/a"),
            (r#"cat "$D"/a* "$D"/*; cd "$D" && cat b*"#, "read:/…/a read:/…/b"),
            (r#"cp a.txt "$D/a"; rm "$D/b""#, "write:/…/…/a delete:/…/…/b read:/…/…/b"),
            (r#". "$D/a"; git show "$C:b""#, "read:/…/…/a read:/…/…/b"),
        ],
    );
}

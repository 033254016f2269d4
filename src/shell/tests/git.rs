use super::{Shell, files};
use crate::disk::memory::MemoryDisk;

#[test]
fn git_shows_the_files_that_it_tracks() {
    files(&[
        ("git diff", "r:.{a.txt,s/a.ts,s/d/k.pem}"),
        ("cd s; git diff --stat", "n:.{a.txt,s/a.ts,s/d/k.pem}"),
        ("git -C s grep -n x", "r:s{a.ts,d/k.pem}"),
        ("git diff main s/d; git diff -- '*.ts'", "r:s/d{k.pem} r:.{s/a.ts}"),
        ("git diff -- s ':!*.ts'; git grep x ':(exclude)s/d'", "r:s{d/k.pem} r:.{a.txt,s/a.ts}"),
        ("git diff -- ':(icase)S'", "r:.{a.txt,s/a.ts,s/d/k.pem}"),
        ("git diff --no-index out .env; git diff /x a.txt", "r:out{o.js} r:.env r:/x r:a.txt"),
        ("git diff-tree --no-commit-id -r HEAD s/d; git diff-index -p HEAD a.txt", "n:s/d{k.pem} r:a.txt"),
        ("git diff --quiet --output=f", "w:f"),
        ("git diff --word-diff-regex a.txt", "r:.{a.txt,s/a.ts,s/d/k.pem}"),
        ("git status -sb; git ls-files s", "n:.{a.txt,s/a.ts,s/d/k.pem} n:s{a.ts,d/k.pem}"),
        ("git status -uall b.txt; git ls-files -o out", "n:b.txt n:out{} n:out{o.js}"),
        ("git ls-tree HEAD s/; git ls-tree -r HEAD:s/d", "n:s{a.ts} n:s/d{k.pem}"),
        ("git blame -L 1,2 a.txt; git log -L1,2:b.txt", "r:a.txt r:b.txt"),
    ]);
}

#[test]
fn its_history_may_hold_a_file_that_is_ignored_now() {
    let all = "r:.{.env,.gitignore,a.txt,b.txt,l,out/o.js,s/a.ts,s/d/k.pem}";
    files(&[
        ("git log --oneline -5 --grep s -- .env; git show -s", ""),
        ("git log -p", all),
        ("git log -S s", all),
        ("git show HEAD", all),
        ("git diff --cached", all),
        ("git cat-file -p abc123", all),
        ("git stash show -p", all),
        ("git show --stat HEAD -- s", "n:s{a.ts,d/k.pem}"),
        ("cd s; git show HEAD:.env @{1:2}:./x :0:y; git cat-file -p HEAD:z", "r:.env r:s/x r:y r:s/0:y r:z"),
        ("git show ':*.pem' :out", "r:*.pem r:out r:.{s/d/k.pem} r:out{o.js}"),
        ("git show '*[:m]'", &format!("r:m] {all}")),
        ("git show 'HEAD:x/../*.pem'", "r:*.pem r:.{s/d/k.pem}"),
        ("git diff a:s/d b:s/d", "r:s/d{k.pem}"),
        ("git show \"HEAD:$F\" -s", "?Word"),
    ]);
}

#[test]
fn outside_a_repository_it_shows_only_what_the_line_may_have_put_in_one() {
    let shell = Shell::on(MemoryDisk::linux().file("/w/a"));
    assert_eq!(shell.files("git status; git rm a"), "d:a ?Program");
    assert_eq!(shell.files("git init; git diff"), "r:.{a} ?Program");
}

#[test]
fn only_the_reading_half_is_in_the_table() {
    files(&[
        (
            "git branch -a; git tag -l 'v*'; git remote -v; git stash list; git reflog -3; git rev-parse HEAD; git --version",
            "",
        ),
        ("git config user.name", "r:.git/config r:/h/.gitconfig"),
        ("git -c color.ui=never --no-pager log", ""),
        ("git -c core.pager=x log", "?Option"),
        ("git --git-dir=x log", "?Option"),
        ("git log --odd", "?Option"),
        ("git rm a.txt -- s/d", "d:a.txt d:s/d{k.pem} ?Program"),
        ("git rm --cached a.txt; git restore --staged a.txt; git checkout main; git checkout -b s", "?Program"),
        ("git restore -s main a.txt; git checkout main -- b.txt", "w:a.txt w:b.txt ?Program"),
        ("git checkout main a.txt", "w:a.txt ?Program"),
        ("git mv a.txt s", "r:a.txt d:a.txt w:s/a.txt ?Program"),
    ]);
    for line in [
        "git branch x",
        "git tag -d x",
        "git remote add a b",
        "git stash pop",
        "git reflog expire",
        "git config a.b c",
        "git config a.b c --get",
        "git config a.b --global",
        "git symbolic-ref a b",
        "git worktree add x",
    ] {
        files(&[(line, "?Program")]);
    }
}

#[test]
fn a_hash_may_name_any_file_that_is_tracked() {
    let tracked = "r:.{a.txt,s/a.ts,s/d/k.pem}";
    files(&[
        ("git show -s 1a2b", tracked),
        ("git show -s '1a2b^{blob}'", tracked),
        ("git show -s v1-0-g1a2b", tracked),
        ("git show 1a2b -- a.txt", &format!("r:a.txt {tracked}")),
        ("git diff 1a2b a.txt", &format!("r:a.txt {tracked}")),
        ("git grep x 1a2b -- a.txt", &format!("r:a.txt {tracked}")),
        ("git show -s 1a2b^0 1a2b~ 1a2b^{commit} main; git log 1a2b; git diff 1a2b..HEAD a.txt", "r:a.txt"),
    ]);
    assert!(Shell::bash().files("git cat-file --batch").starts_with("r:.{.env,"));
}

#[test]
fn a_commit_that_git_prints_names_no_file() {
    files(&[
        ("git diff $(git merge-base HEAD main) -- a.txt", "r:a.txt"),
        ("c=$(git rev-parse HEAD); git diff \"$c\"...origin/main a.txt", "r:a.txt"),
        ("git diff $(git rev-parse .env) a.txt", "r:a.txt ?Word"),
        ("git diff .e$(git merge-base a b)nv a.txt", "r:a.txt ?Word"),
        ("git diff $(git merge-base a b)../x a.txt", "r:a.txt ?Word"),
        ("git show -s $(git merge-base a b):.env", "?Word"),
        ("git grep $(git merge-base a b) a.txt", "r:a.txt ?Word"),
    ]);
}

use super::{Shell, check, commands, files};
use crate::disk::memory::MemoryDisk;
use crate::shell::Cause;
use crate::shell::testing::plant;

#[test]
fn a_glob_is_not_seen_if_the_line_may_add_a_match() {
    files(&[
        ("touch c.txt; cat *.txt", "w:c.txt r:a.txt r:b.txt ?ChangedGlob"),
        ("cat *.txt | tee c.txt", "r:a.txt r:b.txt w:c.txt ?ChangedGlob"),
        ("cat *.txt & touch c.txt", "r:a.txt r:b.txt w:c.txt ?ChangedGlob"),
        ("cat *.md $(touch c.md)", "w:c.md r:*.md ?Word ?ChangedGlob"),
        ("while :; do cat *.md; touch c.md; done", "r:*.md w:c.md ?ChangedGlob"),
        ("touch l/c.md; cat s/d/*.md", "w:l/c.md r:s/d/*.md ?ChangedGlob"),
        ("mkdir -p n/m; cat n*", "w:n/m r:n* ?ChangedGlob"),
        ("make; cat *.md", "r:*.md ?Program ?ChangedGlob"),
        ("cat *.txt > c.txt; touch d.txt", "w:c.txt r:a.txt r:b.txt w:d.txt"),
        ("touch c.md a.txt s/c.txt; cat *.txt", "w:c.md w:a.txt w:s/c.txt r:a.txt r:b.txt"),
        ("make; ls *.md", "n:*.md ?Program"),
    ]);
}

#[test]
fn its_command_may_then_get_other_words() {
    commands(&[
        ("touch push; env git pus?", "touch push; env git pus? pus…; git pus? pus…"),
        ("touch push; : $(git pus?)", "touch push; git pus? pus…; : …"),
    ]);
}

#[test]
fn a_path_is_not_seen_if_the_line_may_change_a_link_on_it() {
    files(&[
        ("ln -s a.txt n; cat n", "r:a.txt w:a.txt w:n r:n ?ChangedLink"),
        ("ln -s a.txt n; ls -l n", "r:a.txt w:a.txt w:n n:n"),
        ("ln -s x n; cd n && cat y", "r:x w:x w:n r:n/y ?ChangedLink"),
        ("ln -s x n; cat n/../y", "r:x w:x w:n r:n/../y ?ChangedLink"),
        ("mv l n; cat n/x", "r:l{k.pem} d:l{k.pem} w:n w:n/k.pem r:n/x ?ChangedLink"),
        ("cp -P l n; cat n/x", "r:l w:n r:n/x ?ChangedLink"),
        ("rm l; mkdir l; touch l/x", "d:l w:l w:l/x ?ChangedLink"),
        ("mv a.txt n; cat n", "r:a.txt d:a.txt w:n r:n"),
        ("cp -r out n; cat n/o.js", "r:out{o.js} w:n w:n/o.js r:n/o.js"),
    ]);
}

#[test]
fn a_search_gets_no_credit_for_ignore_files_that_may_change() {
    let all = "r:.{.env,.gitignore,a.txt,b.txt,out/o.js,s/a.ts,s/d/k.pem}";
    files(&[
        ("touch c; rg x", "w:c r:.{a.txt,b.txt,s/a.ts,s/d/k.pem}"),
        ("rg x; rm .gitignore", "r:.{a.txt,b.txt,s/a.ts,s/d/k.pem} d:.gitignore"),
        ("rm .gitignore; rg x", &format!("d:.gitignore {all}")),
        ("echo '!.env' > .ignore; rg x", &format!("w:.ignore {all}")),
        ("make; rg x", &format!("{all} ?Program")),
        ("cd s && git checkout -- ..", "w:.{a.txt,s/a.ts,s/d/k.pem} ?Program"),
        ("git add -f out; git grep x out", "r:out{o.js} ?Program"),
    ]);
}

/// Each line has, or lacks, a part that is not seen for this cause.
#[track_caller]
fn causes(cause: &str, rows: &[(&str, &str)]) {
    let shell = Shell::on(plant(MemoryDisk::linux()).link("/w/t/u/k", "../../s").link("/w/m", "n/x"));
    check(|line| if shell.files(line).contains(cause) { "unseen" } else { "seen" }.into(), rows);
}

#[test]
fn a_match_may_come_from_a_copy_a_later_round_or_a_new_folder() {
    causes(
        "?ChangedGlob",
        &[
            ("cp -r out/. s; cat s/*.js", "unseen"),
            ("rm a.txt; touch a.txt; cat a*", "unseen"),
            ("ln -s s n; touch n/d/c.md; cat s/d/*.md", "unseen"),
            ("touch s/c.md; cat */c.md", "unseen"),
            ("touch s/c.md; ls -d s*", "seen"),
            ("for x in *.md $(touch c.md); do :; done", "unseen"),
            ("touch c.md; a *.md", "unseen"),
            ("make; wc -l *.md", "unseen"),
            ("make; for x in *.md; do :; done", "unseen"),
            ("make; stat *.md", "unseen"),
            ("make; cat --odd *.md", "unseen"),
            ("touch s/d/c; find s | xargs cat", "unseen"),
        ],
    );
}

#[test]
fn a_link_may_arrive_inside_a_folder_or_by_way_of_another() {
    causes(
        "?ChangedLink",
        &[
            ("mv t n; cat n/u/k/a.ts", "unseen"),
            ("ln -s s n; mv n o; cat o/a.ts", "unseen"),
            ("ln -s s n; cat m", "unseen"),
            ("ln -s s n; ls n/d", "unseen"),
            ("ln -s ../s out/n; grep -R x out", "unseen"),
            ("cat n/a.ts & ln -s s n", "unseen"),
            ("{ mkdir l; touch l/x; } & rm l", "unseen"),
            ("while :; do cat n/a.ts; ln -s s n; done", "unseen"),
        ],
    );
}

#[test]
fn an_ignore_file_may_change_under_another_name() {
    let shell = Shell::on(plant(MemoryDisk::linux()).link("/w/s/i", "../.gitignore").link("/w/.ignore", "a.txt"));
    let lines = [
        "echo > .git/info/exclude; rg x",
        "echo > ~/.config/git/config; rg x",
        "rm .ignore; rg x",
        "ln -s . n; rg x",
        "echo > s/i; rg x",
        "rg x > .gitignore",
        "find . -name '.g*' -delete; rg x",
    ];
    check(|line| shell.files(line).contains("out/o.js").to_string(), &lines.map(|line| (line, "true")));
}

#[test]
fn what_the_line_moves_may_be_a_link() {
    let shell = Shell::on(plant(MemoryDisk::linux()).failing("/w/s/d", std::io::ErrorKind::Other));
    for text in ["ln -s out n; mv n o; cat o/x", "mv s o; cat o/d/x", "ln -s out s/d/n; cat a.txt"] {
        let line = shell.line(text);
        let last = line.commands.len() - 1;
        assert!(line.unseen.iter().any(|it| it.command == last && it.cause == Cause::ChangedLink), "{text}");
    }
}

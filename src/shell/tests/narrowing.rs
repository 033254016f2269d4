use super::{Shell, check};
use crate::disk::memory::MemoryDisk;
use crate::projection::LeftOut;
use crate::shell::testing::plant;
use crate::shell::{Line, narrow};

/// Each file that the line's targets reach, as its target's index, its path from there, and its whole path.
fn reached(shell: &Shell, line: &Line) -> Vec<(usize, String, String)> {
    let of_target = |(index, it): (usize, &crate::shell::LineTarget)| {
        let entries = shell.entries(&it.target).unwrap_or_else(|| vec![String::new()]);
        let root = shell.disk.at(&it.target.path);
        let whole = |relative: &str| root.join(relative, crate::disk::Platform::Linux).unwrap().as_str().to_owned();
        entries.into_iter().map(|relative| (index, relative.clone(), whole(&relative))).collect::<Vec<_>>()
    };
    line.targets.iter().enumerate().flat_map(of_target).collect()
}

/// The line without `denied`, which must then reach exactly the other files.
fn narrowed(shell: &Shell, text: &str, denied: &[&str]) -> String {
    let line = shell.line(text);
    let (left_out, kept): (Vec<_>, Vec<_>) =
        reached(shell, &line).into_iter().partition(|(.., path)| denied.contains(&path.as_str()));
    let left_out: Vec<_> =
        left_out.into_iter().map(|(target, relative, _)| LeftOut { target, relative, is_folder: false }).collect();
    let Some(narrowed) = narrow(&shell.invocation(text), &line, &left_out, &shell.disk) else {
        return "refused".into();
    };
    let again = shell.line(&narrowed);
    let paths = |reached: Vec<(usize, String, String)>| reached.into_iter().map(|(.., path)| path).collect::<Vec<_>>();
    assert_eq!((paths(reached(shell, &again)), again.unseen), (paths(kept), vec![]), "{narrowed}");
    narrowed
}

#[test]
fn each_program_is_told_in_its_own_way() {
    let shell = Shell::bash();
    check(
        |line| narrowed(&shell, line, &["/w/s/d/k.pem"]),
        &[
            ("grep -r x . --include='*.p*' | head", "grep -r x . --include='*.p*' '--exclude=k.pem' | head"),
            ("grep -r -- x >/dev/null s", "grep -r '--exclude=k.pem' -- x >/dev/null s"),
            ("rg x", "rg '--glob=!/s/d/k.pem' x"),
            ("cd s && rg -g '*.p*' x d", "cd s && rg -g '*.p*' '--glob=!/d/k.pem' x d"),
            ("rg x /w/s", "rg '--glob=!**/d/k.pem' x /w/s"),
            ("find s", "find s '(' -path s/d/k.pem ')' -prune -o -print"),
            (
                "find -maxdepth 3 -name a -o -type f",
                "find -maxdepth 3 '(' -path ./s/d/k.pem ')' -prune -o '(' -name a -o -type f ')' -print",
            ),
            (
                "find s/ -type f -exec cat {} +",
                "find s/ '(' -path s/d/k.pem ')' -prune -o '(' -type f -exec cat {} + ')'",
            ),
            ("git -C s grep x", "git -C s grep x ':(top,exclude,literal)s/d/k.pem'"),
            ("git log -p -- s", "git log -p -- s ':(top,exclude,literal)s/d/k.pem'"),
            (
                "git show abc123 2>&1",
                "git show --full-history --sparse abc123^0 ':(top,exclude,literal)s/d/k.pem' 2>&1",
            ),
            ("git status", "git status ':(top,exclude,literal)s/d/k.pem'"),
        ],
    );
}

#[test]
fn a_search_is_narrowed_wherever_it_stands() {
    let shell = Shell::bash();
    check(
        |line| narrowed(&shell, line, &["/w/s/d/k.pem"]),
        &[
            (
                "echo \"$(timeout 5 rg x s)\" `rg y`",
                "echo \"$(timeout 5 rg '--glob=!/s/d/k.pem' x s)\" `rg '--glob=!/s/d/k.pem' y`",
            ),
            ("bash -c 'rg x'", r"bash -c 'rg '\''--glob=!/s/d/k.pem'\'' x'"),
            ("for p in x y; do rg $p; done", "for p in x y; do rg '--glob=!/s/d/k.pem' $p; done"),
            ("f() { rg x; }; f", "f() { rg '--glob=!/s/d/k.pem' x; }; f"),
            ("for d in s .; do (cd $d && rg x); done", "refused"),
            ("x='rg y'; $x", "refused"),
            ("eval rg x", "refused"),
            ("find s -depth", "refused"),
            ("git log -p --follow s", "refused"),
            ("cp -r s n", "refused"),
        ],
    );
}

#[test]
fn a_glob_is_spelt_out_without_its_denied_matches() {
    let shell = Shell::bash();
    check(
        |line| narrowed(&shell, line, &["/w/a.txt"]),
        &[
            ("grep -n x *.txt", "grep -H -n x b.txt"),
            ("grep x a.*", "refused"),
            ("grep x a.* b.txt", "grep -H x  b.txt"),
            ("grep x a.txt", "refused"),
            ("cat *.txt", "refused"),
        ],
    );
}

#[test]
fn a_permitted_file_of_the_same_name_is_never_hidden() {
    let shell = Shell::on(plant(MemoryDisk::linux()).file("/w/s/d/a.ts").file("/w/out/k.pem"));
    check(
        |line| narrowed(&shell, line, &["/w/s/a.ts", "/w/s/d/k.pem"]),
        &[
            ("grep -r x s", "refused"),
            ("grep -r x s/d out/k.pem", "refused"),
            ("rg x /w/s", "refused"),
            ("grep -r --exclude-dir=d x s", "grep -r --exclude-dir=d '--exclude=a.ts' x s"),
            ("rg x s", "rg '--glob=!/s/a.ts' '--glob=!/s/d/k.pem' x s"),
        ],
    );
}

#[test]
#[cfg_attr(windows, ignore = "no name there holds a backslash")]
fn a_files_name_stays_text() {
    let name = "/w/s/$(a) '\"`[b]*{c,d}\\!";
    let disk = MemoryDisk::linux().file(name).file("/w/s/$(a) '\"`bxc!");
    let shell = Shell::on(disk);
    for line in ["grep -r x", "rg x", "find .", "bash -c 'rg x'", "bash -c \"grep -r x\"", ": `find s`"] {
        assert_ne!(narrowed(&shell, line, &[name]), "refused", "{line}");
    }
}

#[test]
fn the_ripgrep_of_omp_is_told_by_name_alone() {
    assert_eq!(narrowed(&Shell::omp(), "rg x", &["/w/s/d/k.pem"]), "rg '--glob=!k.pem' x");
}

#[test]
fn a_folder_is_left_out_whole() {
    let (shell, text) = (Shell::bash(), "grep -r x s");
    let left_out = [LeftOut { target: 0, relative: "d".into(), is_folder: true }];
    let narrowed = narrow(&shell.invocation(text), &shell.line(text), &left_out, &shell.disk).unwrap();
    assert_eq!(shell.files(&narrowed), "r:s{a.ts}");
}

#[test]
fn links_that_lead_to_each_other_are_followed_once() {
    let disk = MemoryDisk::linux().file("/w/k.pem").link("/w/a/l", "../b").link("/w/b/l", "../a");
    let (shell, text) = (Shell::on(disk), "grep -R x .");
    let left_out = [LeftOut { target: 0, relative: "k.pem".into(), is_folder: false }];
    let narrowed = narrow(&shell.invocation(text), &shell.line(text), &left_out, &shell.disk);
    assert_eq!(narrowed.as_deref(), Some("grep -R '--exclude=k.pem' x ."));
}

#[test]
fn no_url_of_omps_is_left_whole_in_an_added_word() {
    let shell = Shell::on(MemoryDisk::linux().file("/w/local:/k.pem"));
    let expected = "find local: '(' -path 'local:''/k.pem' ')' -prune -o -print";
    assert_eq!(narrowed(&shell, "find local:", &["/w/local:/k.pem"]), expected);
}

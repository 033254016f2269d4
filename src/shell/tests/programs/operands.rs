use super::{MemoryDisk, Shell, at_least, at_least_on, behind_links, check, each, files, plant};

#[test]
fn an_option_that_is_spelt_wrongly_is_not_seen() {
    at_least(&[("cat --number=3 a", "?Option"), ("head -x a", "?Option"), ("tree -L x", "?Option")]);
    files(&[("head -5 -n 3 a", "r:a")]);
}

#[test]
fn a_dash_is_a_file_for_a_program_that_changes_it() {
    files(&[("tee -", "w:-"), ("unlink -", "d:-"), ("sort -o - a", "r:a w:-")]);
}

#[test]
fn a_word_that_is_not_known_hides_no_other_file() {
    files(&[("sort -o a -- \"$X\"", "w:a ?Word"), ("chmod -- $X a", "w:a ?Word")]);
}

#[test]
fn each_operand_that_may_be_a_file_is_one() {
    files(&[
        ("less a", "r:a"),
        ("rm *.txt", "d:a.txt d:b.txt"),
        ("chown *.txt", "w:a.txt w:b.txt"),
        ("[ -a a ]; [ ! -a b ]; [ x = y -a -f c ]", "n:a n:b n:c"),
    ]);
    at_least_on(&Shell::on(plant(MemoryDisk::mac())), &[("rm a -f", "d:a d:-f")]);
}

#[test]
fn mkdir_makes_each_folder_on_the_way() {
    at_least(&[("rmdir out; mkdir -p out/../n", "w:out"), (&format!("mkdir -p {}n", "s/../".repeat(65)), "?Disk")]);
}

#[cfg(unix)]
#[test]
fn mktemp_writes_in_the_temporary_folder_unless_it_is_given_a_path() {
    let written = |name: &str| format!("w:{}/{name}", std::env::temp_dir().display());
    files(&[("mktemp", &written("tmp.XXXXXXXXXX")), ("mktemp -t aXXX", &written("aXXX"))]);
}

#[test]
fn tree_shows_what_its_options_ask_for() {
    // Its classes are negated by `^` alone.
    at_least(&[("tree -a", "n:.{.env}"), ("tree -I '[!b].ts' s", "n:s{a.ts}")]);
}

#[test]
fn some_programs_go_behind_links() {
    let shell = Shell::bash();
    check(
        |line| behind_links(&shell, line),
        &[("ls -RL s", "list:/w/s"), ("ls -R s", ""), ("diff -r s out", "read:/w/s read:/w/out")],
    );
}

#[test]
fn a_file_that_depends_on_the_process_is_not_seen() {
    at_least(&[
        ("cat /proc/1/cwd/.env", "?Device"),
        ("tee /dev/stdout < a.txt 1<&0", "?Device"),
        ("cat /dev/stdin >> a.txt 0>&1", "?Device"),
        ("tee /dev/fd/1 1< a.txt", "?Device"),
        ("cat /dev/fd/63 63>> a.txt", "?Device"),
        ("cat /dev/fd/63 >> a.txt 63>&1", "?Device"),
    ]);
}

#[test]
fn a_folder_may_be_closed_once_modes_have_changed() {
    at_least(&[("chmod 0 s; cd s; cat x", "r:x r:s/x")]);
}

#[test]
fn a_file_that_the_line_names_is_no_match_of_a_glob() {
    let shell = Shell::bash();
    each(
        &[
            "cp a.txt n",
            "cp -r s n",
            "ln a.txt n",
            "install a.txt n",
            "rsync -a --delete s n",
            "git diff",
            "git show HEAD:a.txt",
            "git rm a.txt",
        ],
        |line| {
            let targets = shell.line(line).targets;
            !targets.is_empty() && targets.iter().all(|it| !it.is_match && !it.target.names_only)
        },
    );
}

#[test]
fn a_command_whose_operands_are_files_knows_its_folder() {
    let shell = Shell::bash();
    each(&["cd s && rm a", "git -C s add a"], |line| {
        shell.line(line).commands.pop().unwrap().folder == Some(shell.disk.at("/w/s"))
    });
}

#[test]
fn on_a_mac_the_value_of_an_option_may_be_an_option() {
    at_least_on(&Shell::on(plant(MemoryDisk::mac())), &[("ls -w -R s", "n:s{d/k.pem}")]);
}

#[test]
fn only_on_windows_does_a_backslash_part_the_names_of_a_folder() {
    let shell = Shell::on(plant(MemoryDisk::linux()).folder("/w/a\\b"));
    at_least_on(&shell, &[("cd -P 'a\\b' && cat \"$PWD/c\"", "r:a\\b/c")]);
}

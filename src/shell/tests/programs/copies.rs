use std::io::ErrorKind;

use super::{MemoryDisk, Shell, at_least, at_least_on, behind_links, check, each, files, plant};

#[test]
fn a_destination_that_does_not_exist_may_be_a_folder() {
    files(&[
        ("cp a.txt b.txt n", "r:a.txt w:n/a.txt r:b.txt w:n/b.txt"),
        ("cp -t n a.txt", "r:a.txt w:n/a.txt"),
        ("install -d a b", "w:a w:b ?Program"),
    ]);
    at_least(&[("cp a.txt n/", "w:n/a.txt"), ("find a.txt -exec cp {} n \\;", "w:n/…")]);
}

#[test]
fn one_that_cannot_be_looked_up_may_be_a_file_or_a_folder() {
    let shell = Shell::on(plant(MemoryDisk::linux()).failing("/w/out", ErrorKind::Other));
    at_least_on(&shell, &[("cp a.txt out/n", "w:out/n w:out/n/a.txt")]);
}

#[test]
fn only_rsync_takes_a_last_slash_for_what_the_folder_holds() {
    files(&[("scp -r s/d/ out", "w:out/d w:out/d/k.pem ?Program")]);
}

#[test]
fn a_link_leads_where_ln_makes_it_lead() {
    files(&[
        ("ln -sr .env s/n", "r:.env w:.env w:s/n"),
        ("ln -s /x s/n", "r:/x w:/x w:s/n"),
        ("ln -s \"d/$X\" s/n", "w:s/n ?Word"),
    ]);
    at_least(&[("ln -sfn a.txt l", "w:l r:a.txt")]);
}

#[test]
fn a_copy_reads_behind_links_if_it_follows_them() {
    let (linux, mac) = (Shell::bash(), Shell::on(plant(MemoryDisk::mac())));
    check(|line| behind_links(&linux, line), &[("cp -rL s n", "read:/w/s"), ("cp -r s n", "")]);
    check(|line| behind_links(&mac, line), &[("cp -r s n", "read:/w/s"), ("cp -R s n", "")]);
}

#[test]
fn a_copy_whose_entries_are_not_all_known_may_write_anything_beneath_its_destination() {
    let shell = Shell::bash();
    check(
        |line| behind_links(&shell, line),
        &[
            ("touch x; cp -rT s n", "write:/w/n"),
            ("touch x; cp -rT x n", "write:/w/n"),
            ("rm a.txt; cp -rT a.txt n", "write:/w/n"),
            ("cp -rT . /n", "write:/n"),
            ("cp -rT -- \"$X\" n", "write:/w/n"),
            ("touch x; cp -rT a.txt n", ""),
        ],
    );
    let closed = Shell::on(plant(MemoryDisk::linux()).unlistable("/w/s/d"));
    assert_eq!(behind_links(&closed, "cp -r s n"), "write:/w/n");
}

#[test]
fn a_copy_is_noted_if_the_disk_fails_to_list_it() {
    let shell = Shell::on(plant(MemoryDisk::linux()).failing("/w/s/d", ErrorKind::Other));
    each(&["cp -r s n", "cp -r s/d/k.pem n"], |line| shell.line(line).unlisted_copy == Some(0));
}

#[test]
fn the_entries_of_all_sources_together_are_limited() {
    let shell = Shell::on((0..1000).fold(MemoryDisk::linux(), |disk, name| disk.file(&format!("/w/s/{name}"))));
    let line = shell.line(&format!("cp -r {}n", "s ".repeat(100)));
    assert_eq!(line.unlisted_copy, Some(0));
    assert!(line.targets.len() < 90_000);
}

use super::Shell;
use crate::disk::memory::MemoryDisk;
use crate::shell::{Cause, Fault, analyse};

fn fault(line: &str) -> Option<Fault> {
    let shell = Shell::bash();
    analyse(&shell.invocation(line), &shell.disk, &shell.workspace).err().map(|error| error.fault)
}

#[test]
fn a_line_may_be_one_mebibyte_long() {
    let line = format!("echo {}", "a".repeat((1 << 20) - 5));
    assert_eq!((fault(&line), fault(&(line.clone() + "a"))), (None, Some(Fault::TooLong)));
}

#[test]
fn nesting_ends_at_64_levels_even_on_a_small_stack() {
    let nested = [
        ("( ", " )"),
        ("{ ", "; }"),
        ("a $(", ")"),
        ("a \"${x:-$(", ")}\""),
        ("a <(", ")"),
        ("if ", "; then a; fi"),
        ("eval ", ""),
        ("env ", ""),
        ("for x in 1; do ", "; done"),
    ];
    let check = move || {
        for (open, close) in nested {
            let line = |depth: usize| format!("{}a{}", open.repeat(depth), close.repeat(depth));
            let deepest = 64 / open.matches('$').count().max(1);
            assert_eq!((fault(&line(deepest)), fault(&line(deepest + 1))), (None, Some(Fault::TooDeep)), "{open}");
            assert_eq!(fault(&line(2_000)), Some(Fault::TooDeep), "{open}");
        }
        assert_eq!(fault("f() { f; }; f"), Some(Fault::TooDeep));
    };
    // A build without optimisation has far larger frames.
    let stack = if cfg!(debug_assertions) { 384 << 10 } else { 128 << 10 };
    std::thread::Builder::new().stack_size(stack).spawn(check).unwrap().join().unwrap();
}

#[test]
fn filters_and_looks_at_the_disk_are_bounded() {
    let shell = Shell::bash();
    let causes = |line: &str| shell.line(line).unseen.into_iter().map(|it| it.cause).collect::<Vec<_>>();
    assert_eq!(causes(&format!("grep -r x {}", "--exclude=a b ".repeat(2_000))), [Cause::Disk, Cause::Command]);
    assert_eq!(causes(&format!("{}cat b", "cd a && ".repeat(64))), [Cause::Folder]);
    assert_eq!(causes(&format!("find {}{}", "a ".repeat(2_000), "-true ".repeat(2_000))), [Cause::Option]);
    assert_eq!(shell.line(&format!("find s out -exec cat {}\\;", "{} ".repeat(2_000))).targets.len(), 4);
    assert_eq!(causes(&format!("echo {}; cat ./*", "* ".repeat(20_000))), [Cause::Word]);
}

#[test]
fn work_that_multiplies_is_cut_short() {
    let doubling = format!("x=a; {}", "x=$x$x; ".repeat(60));
    let calls = (0..25).map(|at| format!("f{at}() {{ f{0}; f{0}; }}; ", at + 1)).collect::<Vec<_>>().concat() + "f0";
    let variables = (0..300).map(|at| format!("x{at}=1; ")).collect::<Vec<_>>().concat();
    let loops = format!("{}cat $x{}", "for x in {1..100}; do ".repeat(4), "; done".repeat(4));
    for line in [doubling, calls, variables, loops] {
        assert_eq!(fault(&line), Some(Fault::TooMuchWork));
    }
    assert!(Shell::bash().files("for x in {1..40}{1..25} {1..25}; do cat -- $x; done").ends_with("?Word"));
    assert_eq!(Shell::bash().commands(&format!("a {}", "{b,c}".repeat(60))), "a …");
}

#[test]
fn a_copy_names_each_new_path_or_says_that_it_cannot() {
    let copy = |count| {
        let disk = (0..count).fold(MemoryDisk::linux(), |disk, at| disk.file(&format!("/w/a/{at}")));
        let line = Shell::on(disk).line("cp -r a b");
        (line.targets.len() > count, line.unlisted_copy)
    };
    assert_eq!((copy(3_000), copy(20_001).1), ((true, None), Some(0)));
}

#[test]
fn the_parser_and_the_walk_each_count_their_own_levels() {
    let nested = format!("{}a{}", "( ".repeat(5), " )".repeat(5));
    assert_eq!(crate::shell::syntax::parse(&nested, 60).err().map(|error| error.fault), Some(Fault::TooDeep));
    assert_eq!((fault(&("env ".repeat(64) + "a")), fault(&("env ".repeat(65) + "a"))), (None, Some(Fault::TooDeep)));
    assert_eq!(fault(&"(a); ".repeat(70)), None);
}

#[test]
fn a_line_may_set_256_variables() {
    let line = |count| (0..count).map(|at| format!("x{at}=1 ")).collect::<Vec<_>>().concat();
    assert_eq!((fault(&line(256)), fault(&line(257))), (None, Some(Fault::TooMuchWork)));
}

#[test]
fn a_value_cannot_double_for_long() {
    assert_eq!(fault(&format!("x=a; {}", "x=$x$x; ".repeat(24))), Some(Fault::TooMuchWork));
}

#[test]
fn a_word_past_a_limit_is_not_known() {
    let shell = Shell::bash();
    let lines = [
        format!("a {}", "{b,c}".repeat(11)),
        format!("a {}b,c{}", "{".repeat(66), "}".repeat(66)),
        format!("a {}{}", "{b,c}".repeat(10), "''".repeat(40)),
        format!("a {{b,c}}{}", "d".repeat(4096)),
        format!("a {{{}1..2}}", "0".repeat(40)),
        format!("a {}", "*b".repeat(9)),
        format!("a *{}", "b".repeat(1024)),
        format!("x={}; a ${{x#b}}", "b".repeat(513)),
        "a {1..40}{1..40}".into(),
        "x=bbb; a ${x#*b*b*b}".into(),
        "set -- {1..1000} {1..25}; a $1".into(),
        format!("set -- {}; a $1", "b".repeat(65 << 10)),
    ];
    for (row, line) in lines.iter().enumerate() {
        assert_eq!(shell.line(line).commands.last().unwrap().words[1].known(), None, "row {row}");
    }
}

#[test]
fn text_counts_as_work_each_time_that_it_is_read_or_copied() {
    let calls = format!("f() {{ : #{}\n}}; {}", "a".repeat(10_000), "f;".repeat(1_100));
    let appends = format!("x={}; {}", "a".repeat(60_000), "x+=a;".repeat(400));
    assert_eq!((fault(&calls), fault(&appends)), (Some(Fault::TooMuchWork), Some(Fault::TooMuchWork)));
}

#[test]
fn a_glob_with_too_many_bytes_of_matches_is_not_known() {
    let disk = (0..2_500).fold(MemoryDisk::linux(), |disk, at| disk.file(&format!("/w/{at:0200}")));
    assert_eq!(Shell::on(disk).commands("a *"), "a …");
}

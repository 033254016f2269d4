mod changes;
mod commands;
mod doubts;
mod expansion;
mod git;
mod grammar;
mod hidden;
mod limits;
mod narrowing;
mod programs;
mod searches;
mod syntax;
mod variables;
mod words;

use super::testing::{Shell, check};

#[track_caller]
fn files(rows: &[(&str, &str)]) {
    let shell = Shell::bash();
    check(|line| shell.files(line), rows);
}

#[track_caller]
fn commands(rows: &[(&str, &str)]) {
    let shell = Shell::bash();
    check(|line| shell.commands(line), rows);
}

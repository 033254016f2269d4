//! Programs that do more than the table says, but whose words name files that they change.

use super::arguments::Arguments;
use super::copy::{each_source, write_tree};
use super::usage::Usage;
use crate::projection::{Access, Target};

fn change_operands(arguments: &Arguments, skipped: usize, access: Access, usage: &mut Usage) {
    for word in arguments.operands.iter().skip(skipped).filter(|word| !word.is("-")) {
        usage.file(word, access);
    }
}

/// `perl` and `ruby`, whose `-i` rewrites the files after the script.
pub fn in_place(arguments: &Arguments, usage: &mut Usage) {
    if arguments.has("-i") {
        change_operands(arguments, usize::from(!arguments.has("-e")), Access::Write, usage);
    }
}

/// `gzip` and its kin put another file in the place of each operand.
pub fn compress(arguments: &Arguments, usage: &mut Usage) {
    if !arguments.has_any(&["-c", "-k", "-l", "-t"]) {
        change_operands(arguments, 0, Access::Delete, usage);
    }
}

pub fn patch(arguments: &Arguments, usage: &mut Usage) {
    if let Some(file) = arguments.operands.first().filter(|_| !arguments.has_any(&["--dry-run", "-o", "-d"])) {
        usage.file(file, Access::Write);
    }
}

pub fn tar(arguments: &Arguments, usage: &mut Usage) {
    let option = if arguments.has("-x") { "-C" } else { "-f" };
    let changes = arguments.has_any(&["-x", "-c"]) && !arguments.has("-O");
    for word in arguments.values(option).filter(|word| changes && !word.is("-")) {
        usage.file(word, Access::Write);
    }
}

pub fn install(arguments: &Arguments, usage: &mut Usage) {
    if arguments.has("-d") {
        return change_operands(arguments, 0, Access::Write, usage);
    }
    each_source(arguments, usage, |_, places, usage| write_each(places, usage));
}

/// `rsync` and `scp`.
pub fn transfer(arguments: &Arguments, usage: &mut Usage) {
    let is_remote = |text: &str| text.split('/').next().is_some_and(|start| start.contains(':'));
    let [_, .., destination] = arguments.operands.as_slice() else { return };
    if is_remote(destination.prefix()) || arguments.has("--dry-run") {
        return;
    }
    let is_rsync = arguments.words.first().and_then(|word| word.program()) == Some("rsync");
    // Which entries a filter leaves out is not followed, so then only the destination itself is judged.
    let takes_all = arguments.has_any(&["-r", "-a"]) && !arguments.has("--exclude");
    let destination = destination.known().and_then(|_| usage.path(destination));
    each_source(arguments, usage, |source, places, usage| {
        // For rsync, `source/` is what that folder holds.
        let places = if is_rsync && source.suffix().ends_with('/') { destination.as_slice() } else { places };
        if takes_all && !is_remote(source.prefix()) {
            write_tree(source, places, usage);
        } else {
            write_each(places, usage);
        }
        if takes_all && arguments.has("--delete") {
            places.iter().for_each(|place| usage.add(Target::new(place.clone(), Access::Delete, None), false, None));
        }
    });
}

fn write_each(places: &[String], usage: &mut Usage) {
    places.iter().for_each(|place| usage.add(Target::new(place.clone(), Access::Write, None), false, None));
}

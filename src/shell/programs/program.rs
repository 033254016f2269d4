//! One entry of the table.

use super::arguments::Arguments;
use super::usage::Usage;
use crate::projection::Access;

pub type Describe = fn(&Arguments, &mut Usage);

/// What a program does with the words that are not options.
#[derive(Clone, Copy)]
pub enum Operands {
    /// It prints its words or its input, or does nothing, whatever its options.
    Printed,
    /// It reports on the system, and opens no file that its words name, whatever its options.
    Reported,
    Opened(Access),
    /// It shows their names and sizes.
    Listed,
    Described(Describe),
    /// The table does not say. Its options may still name files.
    Unknown,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Grammar {
    /// Short options may be clustered, and options may follow operands.
    Gnu,
    /// As `Gnu`, but the options end at the first operand.
    OptionsFirst,
    /// As `OptionsFirst`, and the operands are another command.
    Wrapper,
    /// One dash starts a long option, as for `go`.
    SingleDash,
    /// The words make an expression, which the entry's function reads itself.
    Expression,
}

#[derive(Clone, Copy)]
#[expect(clippy::struct_excessive_bools, reason = "Each is a column of the table.")]
pub struct Program {
    /// Separated by spaces.
    pub names: &'static str,
    /// In the notation of `Options::parse`.
    pub options: &'static [&'static str],
    /// The options that BSD's version adds, or reads differently.
    pub bsd: &'static str,
    /// Options that are short for others.
    pub shorthands: &'static [(&'static str, &'static str)],
    pub operands: Operands,
    pub grammar: Grammar,
    /// Whether its operands are files, in any order.
    pub takes_files: bool,
    /// Whether no option and no operand can make it change anything.
    pub only_reads: bool,
    /// Whether the table says all that it does. If not, it counts as outside the table, and the files that it names are judged too.
    pub is_whole: bool,
    /// Whether its plain words are mostly the names of subcommands, branches, packages and the like.
    pub takes_names: bool,
    pub subcommands: &'static [Program],
}

const fn program(names: &'static str, options: &'static [&'static str], operands: Operands) -> Program {
    let takes_files = matches!(operands, Operands::Opened(_) | Operands::Listed);
    let only_reads = matches!(operands, Operands::Opened(Access::Read) | Operands::Listed);
    Program {
        names,
        options,
        bsd: "",
        shorthands: &[],
        operands,
        grammar: Grammar::Gnu,
        takes_files,
        only_reads,
        is_whole: !matches!(operands, Operands::Unknown),
        takes_names: false,
        subcommands: &[],
    }
}

pub const fn prints(names: &'static str) -> Program {
    program(names, &[], Operands::Printed)
}

pub const fn reports(names: &'static str) -> Program {
    program(names, &[], Operands::Reported)
}

pub const fn reads(names: &'static str, options: &'static [&'static str]) -> Program {
    program(names, options, Operands::Opened(Access::Read))
}

pub const fn writes(names: &'static str, options: &'static [&'static str]) -> Program {
    program(names, options, Operands::Opened(Access::Write))
}

pub const fn deletes(names: &'static str, options: &'static [&'static str]) -> Program {
    program(names, options, Operands::Opened(Access::Delete))
}

pub const fn lists(names: &'static str, options: &'static [&'static str]) -> Program {
    program(names, options, Operands::Listed)
}

pub const fn described(names: &'static str, describe: Describe, options: &'static [&'static str]) -> Program {
    program(names, options, Operands::Described(describe))
}

pub const fn wrapper(names: &'static str, describe: Describe, options: &'static [&'static str]) -> Program {
    described(names, describe, options).grammar(Grammar::Wrapper)
}

pub const fn unknown(names: &'static str, options: &'static [&'static str]) -> Program {
    program(names, options, Operands::Unknown)
}

impl Program {
    pub const fn bsd(self, bsd: &'static str) -> Self {
        Self { bsd, ..self }
    }

    pub const fn shorthands(self, shorthands: &'static [(&'static str, &'static str)]) -> Self {
        Self { shorthands, ..self }
    }

    pub const fn grammar(self, grammar: Grammar) -> Self {
        Self { grammar, ..self }
    }

    pub const fn taking_files(self) -> Self {
        Self { takes_files: true, ..self }
    }

    pub const fn taking_names(self) -> Self {
        Self { takes_names: true, ..self }
    }

    pub const fn doing_more(self) -> Self {
        Self { is_whole: false, ..self }
    }

    pub const fn only_reading(self) -> Self {
        Self { only_reads: true, ..self }
    }

    pub const fn subcommands(self, subcommands: &'static [Program]) -> Self {
        Self { subcommands, ..self }
    }
}

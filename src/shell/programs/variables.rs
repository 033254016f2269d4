//! What variables do to the programs that get them.

use crate::shell::Word;

/// They change how a program talks or what it builds for, and never what it runs or which files it opens.
const HARMLESS: &[&str] = &[
    "CARGO_BUILD_JOBS",
    "CARGO_INCREMENTAL",
    "CARGO_TERM_COLOR",
    "CGO_ENABLED",
    "CI",
    "CLICOLOR",
    "CLICOLOR_FORCE",
    "COLORTERM",
    "COLUMNS",
    "DEBIAN_FRONTEND",
    "DEBUG",
    "DO_NOT_TRACK",
    "FORCE_COLOR",
    "GH_NO_UPDATE_NOTIFIER",
    "GH_PROMPT_DISABLED",
    "GIT_AUTHOR_DATE",
    "GIT_COMMITTER_DATE",
    "GIT_OPTIONAL_LOCKS",
    "GIT_TERMINAL_PROMPT",
    "GO111MODULE",
    "GOARCH",
    "GOMAXPROCS",
    "GOOS",
    "GOTRACEBACK",
    "GREP_COLORS",
    "IFS",
    "LANG",
    "LANGUAGE",
    "LINES",
    "LS_COLORS",
    "NODE_ENV",
    "NODE_NO_WARNINGS",
    "NO_COLOR",
    "OMP_NUM_THREADS",
    "PYTHONDONTWRITEBYTECODE",
    "PYTHONFAULTHANDLER",
    "PYTHONHASHSEED",
    "PYTHONIOENCODING",
    "PYTHONUNBUFFERED",
    "PYTHONUTF8",
    "RUST_BACKTRACE",
    "RUST_LOG",
    "RUST_TEST_THREADS",
    "SOURCE_DATE_EPOCH",
    "TERM",
    "TZ",
];

/// Whether an allow lets a command have this variable without spelling it. `value` is `None` if it is not known.
pub fn is_harmless_variable(name: &str, value: Option<&str>) -> bool {
    match name {
        "PAGER" | "GIT_PAGER" | "GH_PAGER" => matches!(value, Some("" | "cat")),
        "EDITOR" | "GIT_EDITOR" | "GIT_SEQUENCE_EDITOR" => matches!(value, Some("true" | ":")),
        // A program fills these folders itself. Those that hold sources or scripts, such as `GOMODCACHE`, are not among them.
        "GOCACHE" | "GOTMPDIR" | "GOLANGCI_LINT_CACHE" | "MYPY_CACHE_DIR" | "RUFF_CACHE_DIR" => {
            value.is_some_and(is_temporary)
        }
        _ => HARMLESS.contains(&name) || name.starts_with("LC_"),
    }
}

fn is_temporary(path: &str) -> bool {
    ["/tmp/", "/private/tmp/", "/var/tmp/"].iter().any(|folder| path.starts_with(folder)) && !path.contains("..")
}

/// Whether it may make `program`, which the table describes, run or open something else.
pub fn steers_programs(name: &str, value: Option<&str>, program: &Word) -> bool {
    let starts = |starts: &[&str]| starts.iter().any(|start| name.starts_with(start));
    let steers_all =
        matches!(name, "PATH" | "EXECIGNORE" | "GCONV_PATH" | "LOCPATH" | "POSIXLY_CORRECT" | "SHELLOPTS" | "ENV")
            || starts(&["LD_", "DYLD_", "BASH"]);
    let is_home = matches!(name, "HOME" | "XDG_CONFIG_HOME");
    let steers_it = match program.program().unwrap_or_default() {
        "git" => is_home || starts(&["GIT_", "PAGER", "LESS", "GNUPG"]),
        "rg" | "fd" | "fdfind" | "jq" => is_home || starts(&["RIPGREP_", "GIT_CONFIG"]),
        "grep" | "egrep" | "fgrep" => name == "GREP_OPTIONS",
        "mktemp" | "sort" | "tac" => name == "TMPDIR",
        "less" | "more" => is_home || starts(&["LESS", "MORE"]),
        "file" => name == "MAGIC",
        _ => false,
    };
    (steers_all || steers_it) && !is_harmless_variable(name, value)
}

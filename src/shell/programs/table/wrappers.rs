//! Programs that run another command.

use crate::shell::programs::program::{Grammar, Program, described, prints, wrapper};
use crate::shell::programs::{runners, wrappers as run, xargs};

pub const PROGRAMS: &[Program] = &[
    wrapper(
        "env",
        run::env,
        &["-i,--ignore-environment -0,--null -u,--unset= -C,--chdir= -S,--split-string=! -v,--debug"],
    ),
    wrapper(
        "timeout gtimeout",
        run::after_one,
        &["--preserve-status --foreground -k,--kill-after= -s,--signal= -v,--verbose"],
    ),
    wrapper(
        "time",
        run::plain,
        &["-p,--portability -v,--verbose -q,--quiet -f,--format= -o,--output=> -a,--append -l -h"],
    ),
    wrapper("nice", run::plain, &["-# -n,--adjustment="]),
    wrapper("ionice", run::plain, &["-c,--class= -n,--classdata= -t,--ignore"]),
    wrapper("stdbuf", run::plain, &["-i,--input= -o,--output= -e,--error="]),
    wrapper("nohup setsid", run::plain, &["-f,--fork -w,--wait"]),
    wrapper("busybox", run::plain, &[]),
    wrapper("caffeinate", run::plain, &["-d -i -m -s -u -t= -w="]),
    wrapper("exec", run::plain, &["-c! -l! -a=!"]),
    wrapper("command builtin", run::in_this_shell, &["-p -v -V"]),
    wrapper(
        "sudo doas",
        run::as_another_user,
        &["-u,--user= -g,--group= -E --preserve-env=? -H,--set-home -n,--non-interactive -S,--stdin -b,--background \
        -k,--reset-timestamp -A,--askpass -P,--preserve-groups -p,--prompt= -D,--chdir= -i,--login! -s,--shell! -v,--validate -l,--list"],
    ),
    wrapper(
        "xargs",
        xargs::xargs,
        &[
            "-0,--null -a,--arg-file=< -d,--delimiter= -E= -e,--eof=? -I= -i,--replace=? -L= -l,--max-lines=? -n,--max-args= \
        -o,--open-tty -P,--max-procs= -p,--interactive -r,--no-run-if-empty -s,--max-chars= -t,--verbose -x,--exit -J= -R= -S=",
        ],
    ),
    wrapper(
        "watch",
        run::watch,
        &[
            "-n,--interval= -d,--differences=? -t,--no-title -b,--beep -c,--color -e,--errexit -g,--chgexit -p,--precise -x,--exec",
        ],
    ),
    described("bash sh dash ash zsh ksh mksh", run::shell, &[]).grammar(Grammar::Expression),
    described("source .", run::source, &[]).grammar(Grammar::Expression),
    described("pwsh powershell cmd fish csh tcsh nu", run::foreign_shell, &[]).grammar(Grammar::Expression),
    // On a Mac it runs its operands.
    wrapper("arch", run::arch, &["-arch= -x86_64 -arm64 -arm64e -i386"]),
    prints("jobs disown"),
    // The files of the rest are not known. What they run is judged by deny rules only.
    wrapper(
        "npx bunx pnpx uvx",
        runners::runner,
        &["-y,--yes --no,--no-install -q,--quiet -p,--package= --from= --with= --command,-c,--call="],
    ),
    wrapper(
        "strace ltrace valgrind unbuffer chronic xvfb-run fakeroot unshare nsenter pkexec proxychains torsocks cross-env xcrun ssh-agent rtk",
        runners::runner,
        &["-f -o= -e="],
    ),
    wrapper(
        "flock chroot taskset chrt",
        runners::runner_after_one,
        &["-n,--nonblock -x,--exclusive -s,--shared -w,--timeout="],
    ),
    described("su runuser", runners::runs_option, &["--command,-c= -l,--login -s,--shell="]),
    described("script", runners::record, &["--command,-c= -a,--append -q,--quiet -e,--return -f,--flush -F -k"]),
    wrapper(
        "parallel",
        runners::runs_script,
        &["-j,--jobs= -k,--keep-order -0,--null -n,--max-args= --bar --will-cite"],
    ),
];

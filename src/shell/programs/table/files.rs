//! Programs that make, move, change and remove files.

use crate::shell::programs::program::{Program, deletes, described, writes};
use crate::shell::programs::{copy, files};

const DESTINATION: &str = "-t,--target-directory= -T,--no-target-directory -b! --backup=?! -S,--suffix=! -f,--force -i,--interactive -v,--verbose";
const MODE: &str = "-c,--changes -f,--silent,--quiet -v,--verbose --reference= -R,--recursive -h -H -L -P --preserve-root --no-preserve-root";

pub const PROGRAMS: &[Program] = &[
    described("rm", files::rm, &["-f,--force -i -I --interactive=? --one-file-system --no-preserve-root --preserve-root=? -r,-R,--recursive -d,--dir -v,--verbose"])
        .bsd("-P -x").taking_files(),
    deletes("rmdir", &["--ignore-fail-on-non-empty -p,--parents! -v,--verbose"]),
    deletes("unlink", &[]),
    described("mkdir", files::mkdir, &["-m,--mode= -p,--parents -v,--verbose"]).taking_files(),
    writes("touch", &["-a -c,--no-create -d,--date= -f -h,--no-dereference -m -r,--reference= -t= --time="]),
    writes("truncate", &["-c,--no-create -o,--io-blocks -r,--reference= -s,--size="]),
    described("cp", copy::cp, &[DESTINATION, "-a,--archive -d -H -l,--link! -L,--dereference -n,--no-clobber -P -p --preserve=? --no-preserve= --parents! \
        -r,-R,--recursive --reflink=? --remove-destination --sparse= -s,--symbolic-link! -u --update=? -x,--one-file-system -Z"]).bsd("-c -X -S").taking_files(),
    described("mv", copy::mv, &[DESTINATION, "-n,--no-clobber -u --update=?"]).taking_files(),
    described("ln", copy::ln, &[DESTINATION, "-L,--logical --no-dereference,-n,-h -P,--physical -r,--relative -s,--symbolic"]).taking_files(),
    // A mode such as `-x` looks like an option.
    described("chmod", files::set_mode, &[MODE, "-w/-r/-x/-X/-s/-t"]).taking_files(),
    described("chown chgrp", files::set_mode, &[MODE, "--dereference --no-dereference --from="]).taking_files(),
    described("mktemp", files::mktemp, &["-d,--directory -u,--dry-run -q,--quiet --suffix= -p= --tmpdir=? -t"]),
    described("dd", files::dd, &[]).taking_files(),
];

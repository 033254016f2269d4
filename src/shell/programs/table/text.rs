//! Programs that print, filter or compare text.

use crate::shell::programs::program::{Grammar, Program, described, prints, reads, reports, writes};
use crate::shell::programs::{awk, files, sed};

const CHECKSUM: &str = "-b,--binary -t,--text -z,--zero --tag --untagged -c,--check! --quiet --status --strict -w,--warn \
    --ignore-missing -a,--algorithm= -l,--length=";

pub const PROGRAMS: &[Program] = &[
    prints("echo printf true false : yes seq sleep tr basename dirname expr factor col clear pwd dirs"),
    reports("whoami id groups uname nproc uptime tty printenv locale getconf which whereis type ps pgrep free"),
    reports("sw_vers lscpu times"),
    described("test [ [[", files::test, &[]).grammar(Grammar::Expression),
    described("date", files::date, &["-d,--date= -f,--file=< -I,--iso-8601=? -R,--rfc-email --rfc-3339= -r,--reference= -s,--set=! -u,--utc,--universal"]).bsd("-j -v= -n"),
    reads("cat", &["-A,--show-all -b,--number-nonblank -e -E,--show-ends -n,--number -s,--squeeze-blank -t -T,--show-tabs -u -v,--show-nonprinting"]).bsd("-l"),
    reads("head", &["-# -c,--bytes= -n,--lines= -q,--quiet,--silent -v,--verbose -z,--zero-terminated"]),
    reads("tail", &["-# -c,--bytes= -n,--lines= -f -F --follow=? --pid= --retry -s,--sleep-interval= -q,--quiet,--silent -v,--verbose -z,--zero-terminated"]).bsd("-r -b="),
    reads("nl", &["-b,--body-numbering= -d,--section-delimiter= -f,--footer-numbering= -h,--header-numbering= -i,--line-increment= \
        -l,--join-blank-lines= -n,--number-format= -p,--no-renumber -s,--number-separator= -v,--starting-line-number= -w,--number-width="]),
    reads("wc", &["-c,--bytes -m,--chars -l,--lines -L,--max-line-length -w,--words --total="]),
    reads("sort", &["-b,--ignore-leading-blanks -d,--dictionary-order -f,--ignore-case -g,--general-numeric-sort -i,--ignore-nonprinting \
        -M,--month-sort -h,--human-numeric-sort -n,--numeric-sort -R,--random-sort -r,--reverse --sort= -V,--version-sort -c -C --check=? \
        -k,--key= -m,--merge -o,--output=> -s,--stable -S,--buffer-size= -t,--field-separator= -T,--temporary-directory=> --parallel= \
        -u,--unique -z,--zero-terminated --debug --random-source=< --compress-program=! --files0-from=!"]),
    described("uniq", files::input_and_output, &["-c,--count -d,--repeated -D --all-repeated=? -f,--skip-fields= --group=? -i,--ignore-case \
        -s,--skip-chars= -u,--unique -z,--zero-terminated -w,--check-chars="]).taking_files(),
    reads("cut", &["-b,--bytes= -c,--characters= -d,--delimiter= -f,--fields= -n --complement -s,--only-delimited --output-delimiter= -z,--zero-terminated"]).bsd("-w"),
    reads("tac", &["-b,--before -r,--regex -s,--separator="]),
    reads("rev", &[]),
    reads("bc", &["-l,--mathlib -q,--quiet"]),
    reads("paste", &["-d,--delimiters= -s,--serial -z,--zero-terminated"]),
    reads("comm", &["-1 -2 -3 --check-order --nocheck-order --output-delimiter= --total -z,--zero-terminated"]).bsd("-i"),
    reads("join", &["-a= -e= -i,--ignore-case -j= -o= -t= -v= -1= -2= --header --check-order --nocheck-order"]),
    reads("fold", &["-b,--bytes -s,--spaces -w,--width= -#"]),
    reads("fmt", &["-c,--crown-margin -s,--split-only -u,--uniform-spacing -w,--width= -g,--goal= -#"]),
    reads("expand unexpand", &["-a,--all -i,--initial -t,--tabs= --first-only -#"]),
    reads("column", &["-t,--table -s,--separator= -o,--output-separator= -c,--output-width= -x,--fillrows -N,--table-columns="]),
    reads("od", &["-A,--address-radix= -j,--skip-bytes= -N,--read-bytes= -t,--format= -v,--output-duplicates -w,--width=? -a -b -c -d -f -i -l -o -s -x"]),
    reads("hexdump", &["-b -c -C,--canonical -d -o -x -v -e,--format= -f,--format-file=< -n,--length= -s,--skip="]),
    described("xxd", files::xxd, &["-a -b -c= -C -e -E -g= -i -l= -o= -p,-ps -r -s= -u -d"]).grammar(Grammar::OptionsFirst).taking_files(),
    described("strings", files::strings, &["-a,--all -f,--print-file-name -n,--bytes= -t,--radix= -e,--encoding= -o -#"]).taking_files().only_reading(),
    reads("base64 base32", &["-d,--decode -i,--ignore-garbage -w,--wrap="]).bsd("-D -b,--break= -i,--input=< -o,--output=>"),
    reads("md5sum sha1sum sha224sum sha256sum sha384sum sha512sum b2sum shasum cksum", &[CHECKSUM]),
    reads("md5", &["-q -r"]),
    reads("file", &["-b,--brief -i,--mime --mime-type --mime-encoding -L,--dereference -h,--no-dereference -k,--keep-going -z,--uncompress"]).bsd("-I"),
    described("less more", files::pager, &["-N -R -r -S -F -X -n -i"]).taking_files(),
    reads("cmp", &["-b,--print-bytes -i,--ignore-initial= -l,--verbose -n,--bytes= -s,--quiet,--silent"]),
    described("diff", files::diff, &["-q,--brief -s,--report-identical-files -c -C= --context=? -u -U= --unified=? -e,--ed -n,--rcs --normal \
        -y,--side-by-side -W,--width= --left-column --suppress-common-lines -p,--show-c-function -F,--show-function-line= -L,--label= \
        -t,--expand-tabs -T,--initial-tab -r,--recursive --no-dereference -N,--new-file -x,--exclude= -X,--exclude-from=< -i,--ignore-case \
        -E,--ignore-tab-expansion -Z,--ignore-trailing-space -b,--ignore-space-change -w,--ignore-all-space -B,--ignore-blank-lines \
        -I,--ignore-matching-lines= -a,--text --strip-trailing-cr -d,--minimal --color=? -#"]).taking_files().only_reading(),
    writes("tee", &["-a,--append -i,--ignore-interrupts -p --output-error=?"]),
    writes("sponge", &["-a"]),
    described("sed gsed", sed::sed, &["-n,--quiet,--silent -e,--expression= -f,--file=<! -i,--in-place=? -E,-r,--regexp-extended -s,--separate \
        -u,--unbuffered -z,--null-data --posix --debug --sandbox --follow-symlinks -l,--line-length="]).bsd("-l").taking_files(),
    described("awk gawk mawk nawk", awk::awk, &["-F,--field-separator= -v,--assign= -f,--file=<! -e,--source=! -i,--include=!"]).grammar(Grammar::OptionsFirst).taking_files(),
    described("jq", files::jq, &["-n,--null-input -R,--raw-input -s,--slurp -c,--compact-output -r,--raw-output --raw-output0 -j,--join-output \
        -a,--ascii-output -S,--sort-keys -C,--color-output -M,--monochrome-output --tab --indent= --unbuffered --stream --seq -e,--exit-status \
        -f,--from-file! --arg/--argjson== --rawfile/--slurpfile== --args/--jsonargs -i,--in-place!"]).taking_files(),
];

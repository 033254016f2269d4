//! Programs that search or list folders.

use crate::shell::programs::program::{Grammar, Program, described, lists};
use crate::shell::programs::{files, find, grep, ripgrep};

pub const PROGRAMS: &[Program] = &[
    described("grep egrep fgrep", grep::grep, &["-# -E,--extended-regexp -F,--fixed-strings -G,--basic-regexp -P,--perl-regexp -e,--regexp= \
        -f,--file=< -i,-y,--ignore-case --no-ignore-case -w,--word-regexp -x,--line-regexp -z,--null-data -s,--no-messages -v,--invert-match -V \
        -m,--max-count= -b,--byte-offset -n,--line-number --line-buffered -H,--with-filename -h,--no-filename --label= -o,--only-matching \
        -q,--quiet,--silent --binary-files= -a,--text -I -d,--directories= -D,--devices= -r,--recursive -R,--dereference-recursive \
        --include= --exclude= --exclude-dir= -L,--files-without-match -l,--files-with-matches -c,--count -T,--initial-tab \
        -Z,--null -B,--before-context= -A,--after-context= -C,--context= --group-separator= --no-group-separator --color,--colour=? -U,--binary"])
        .bsd("-O -p -S --context=?").taking_files().only_reading(),
    described("rg", ripgrep::rg, &["-e,--regexp= -f,--file=< -z,--search-zip --pre=! --pre-glob= -s,--case-sensitive --crlf -E,--encoding= --engine= \
        -F,--fixed-strings -i,--ignore-case -v,--invert-match -x,--line-regexp -m,--max-count= -U,--multiline --multiline-dotall --no-unicode \
        --null-data -P,--pcre2 -S,--smart-case -a,--text -j,--threads= -w,--word-regexp --binary -L,--follow -g,--glob= \
        --glob-case-insensitive --hidden,-. --iglob= --ignore-file=< -d,--max-depth,--maxdepth= --max-filesize= --no-require-git \
        --no-ignore/--no-ignore-dot/--no-ignore-exclude/--no-ignore-parent/--no-ignore-vcs --no-ignore-global --one-file-system -t,--type= \
        -T,--type-not= --type-add= -u,--unrestricted -A,--after-context= -B,--before-context= -b,--byte-offset --color= --colors= --column \
        --no-column -C,--context= --context-separator= --no-context-separator --field-match-separator= --heading --no-heading --help,-h \
        --include-zero --line-buffered -n,--line-number -N,--no-line-number -M,--max-columns= --max-columns-preview -0,--null \
        -o,--only-matching --path-separator= --passthru,--passthrough -p,--pretty -q,--quiet -r,--replace= --sort= --sortr= --sort-files --trim \
        --vimgrep -H,--with-filename -I,--no-filename -c,--count --count-matches -l,--files-with-matches --files-without-match --json \
        --no-messages --stats --files --no-config --type-list --version,-V --mmap --no-mmap"]).taking_files(),
    described("find", find::find, &[]).grammar(Grammar::Expression).taking_files(),
    described("fd fdfind", ripgrep::fd, &["-H,--hidden -I,--no-ignore/--no-ignore-vcs/--no-ignore-parent -u,--unrestricted -s,--case-sensitive \
        -i,--ignore-case -g,--glob -F,--fixed-strings -a,--absolute-path -l,--list-details -L,--follow -p,--full-path -0,--print0 \
        -d,--max-depth= --min-depth= -E,--exclude= --prune -t,--type= -e,--extension= -S,--size= --changed-within= --changed-before= \
        --ignore-file=< -c,--color= -j,--threads= --max-results= -1 -q,--quiet --strip-cwd-prefix=? -x,--exec/-X,--exec-batch"]).taking_files(),
    described("ls", files::ls, &["-a,--all -A,--almost-all --author -b,--escape --block-size= -B,--ignore-backups -c -C --color=? -d,--directory \
        -f -F --classify=? --file-type --format= --full-time -g --group-directories-first -G,--no-group -h,--human-readable --si \
        -H,--dereference-command-line --hide= -i,--inode -I,--ignore= -k,--kibibytes -l -L,--dereference -m -n,--numeric-uid-gid -N,--literal -o \
        -p --indicator-style= -q,--hide-control-chars -Q,--quote-name --quoting-style= -r,--reverse -R,--recursive -s,--size -S --sort= --time= \
        --time-style= -t -T,--tabsize= -u -U -v -w,--width= -x -X -Z,--context --zero -1"]).bsd("-@ -e -O -P -T -I -w -W").taking_files().only_reading(),
    described("tree", files::tree, &["-a -d -l -f -x -L= -P= -I= --gitignore --prune --noreport --charset= --filelimit= -o=> -q -N -Q -p -u -g -s -h \
        --du -D -F -v -t -c -U -r --dirsfirst --sort= -i -n -C -J"]).taking_files(),
    described("du", files::du, &["-a,--all --apparent-size -B,--block-size= -b,--bytes -c,--total -d,--max-depth= -h,--human-readable --inodes -k -L,--dereference \
        -m -P,--no-dereference -S,--separate-dirs --si -s,--summarize -t,--threshold= --time=? --exclude= -x,--one-file-system -H"]).bsd("-A -g -I=").taking_files().only_reading(),
    lists("stat", &["-L,--dereference -f,--file-system -c,--format= --printf= -t,--terse"]).bsd("-f= -t= -F -l -n -q -r -s -x"),
    lists("df", &["-a,--all -h,--human-readable -H,--si -i,--inodes -k -m -l,--local -P,--portability -T,--print-type --total"]),
    lists("readlink realpath", &["-f,--canonicalize -e,--canonicalize-existing -m,--canonicalize-missing -n,--no-newline -q,--quiet -s,--strip -v,--verbose \
        -z,--zero -L,--logical -P,--physical --relative-to= --relative-base="]),
];

//! git and its subcommands.

use crate::shell::programs::git::{self, listing, reading, references};
use crate::shell::programs::program::{Grammar, Program, described, lists, unknown, wrapper};
use crate::shell::programs::{copy, runners};

const DIFF: &str = "-p,-u,--patch -s,--no-patch/--quiet -U,--unified=? --output=> --patch-with-stat/--patch-with-raw/--binary/-W,--function-context \
    --stat/--numstat/--summary/--raw/--compact-summary=? --stat-width/--stat-name-width/--stat-count= --shortstat --dirstat=? \
    --name-only/--name-status -z --minimal --patience --histogram --diff-algorithm= --color=? --no-color --color-moved=? --no-color-moved \
    --word-diff/--color-words=? --word-diff-regex= --no-renames --check --full-index --abbrev=? -B,--break-rewrites=? -M,--find-renames=? \
    -C,--find-copies=? -D,--irreversible-delete --diff-filter= -S/-G= --pickaxe-all --pickaxe-regex -R --relative=? --no-relative -a,--text \
    --ignore-cr-at-eol --ignore-space-at-eol -b,--ignore-space-change -w,--ignore-all-space --ignore-blank-lines --inter-hunk-context= -I,--ignore-matching-lines= --no-indent-heuristic \
    --exit-code --no-ext-diff --no-textconv --ignore-submodules=? --src-prefix= --dst-prefix= --no-prefix --ext-diff! --textconv!";

const COMMITS: &str = "-# -n,--max-count= --skip= --since,--after= --until,--before= --author= --committer= --grep= --all-match --invert-grep \
    -i,--regexp-ignore-case -E,--extended-regexp -F,--fixed-strings -P,--perl-regexp --merges --no-merges --min-parents=? --max-parents=? \
    --first-parent --not --all --branches=? --tags=? --remotes=? --exclude= --cherry-mark --cherry-pick --cherry --left-only --right-only \
    -g,--walk-reflogs --boundary --simplify-by-decoration --full-history --dense --sparse --simplify-merges --ancestry-path=? --date-order \
    --author-date-order --topo-order --reverse --no-walk=? --pretty,--format=? --abbrev-commit --no-abbrev-commit --no-abbrev --oneline --encoding= \
    --notes=? --no-notes --show-signature --no-show-signature --relative-date --date= --parents --children --left-right --graph --count";

const LOG: &str = "--follow --decorate=? --no-decorate --source --mailmap,--use-mailmap --full-diff! -L= -c/--cc/--dd/--remerge-diff -m \
    --diff-merges= --no-diff-merges --root";

const REFERENCES: &str = "--contains/--no-contains=? --merged/--no-merged=? --points-at= --sort= --format= --color=? --no-color --column=? \
    --no-column -i,--ignore-case";

const TRANSFER: &str = "-q,--quiet -v,--verbose --progress -f,--force --all --tags -4,--ipv4 -6,--ipv6";

const SUBCOMMANDS: &[Program] = &[
    described("diff", reading::diff, &[DIFF, "--cached,--staged --merge-base --no-index"]),
    described("diff-tree diff-index diff-files", reading::raw_diff, &[DIFF, "--cached -r -t -m --root --no-commit-id"]),
    described("log", reading::log, &[DIFF, COMMITS, LOG]),
    described("show", reading::show, &[DIFF, COMMITS, LOG]),
    described("status", listing::status, &["-s,--short -b,--branch --show-stash --porcelain=? --long -v,--verbose -u,--untracked-files=? \
        --ignore-submodules=? --ignored=? -z --column=? --no-column --ahead-behind --no-ahead-behind --renames --no-renames"]),
    described("grep", reading::grep, &["-# --cached --untracked -a,--text -I -i,--ignore-case -r,--recursive --max-depth= -w,--word-regexp \
        -v,--invert-match -h -H --full-name -E,--extended-regexp -G,--basic-regexp -P,--perl-regexp -F,--fixed-strings -n,--line-number --column \
        -l,--files-with-matches,--name-only -L,--files-without-match -z,--null -o,--only-matching -c,--count --color=? --no-color --break \
        --heading -p,--show-function -C,--context= -A,--after-context= -B,--before-context= -W,--function-context -m,--max-count= -f=< -e= \
        --and --or --not --all-match -q,--quiet --no-index! -O,--open-files-in-pager=?!"]),
    described("ls-files", listing::ls_files, &["-c,--cached -d,--deleted -m,--modified -o,--others -i,--ignored -s,--stage --directory \
        --no-empty-directory -u,--unmerged -z --deduplicate -x,--exclude= --exclude-standard --error-unmatch -t -v --full-name --abbrev=? --eol"]),
    described("ls-tree", listing::ls_tree, &["-d -r -t -l,--long -z --name-only/--name-status --object-only --abbrev=? --full-name --full-tree"]),
    described("cat-file", reading::cat_file, &["-t/-s/-e -p --batch/--batch-command=? --batch-all-objects"]),
    described("blame annotate", reading::read_each, &["-L= -l -t -p,--porcelain --line-porcelain -s -e,--show-email -w -f,--show-name \
        -n,--show-number -M=? -C=? --date= --abbrev=? --root --since= --contents=< -c -b"]).taking_files(),
    described("hash-object", reading::read_each, &["-t= -w! --stdin --no-filters"]).taking_files(),
    lists("check-ignore", &["-q,--quiet -v,--verbose -n,--non-matching --no-index"]),
    described("rev-parse", references::no_files, &["--verify -q,--quiet --short=? --abbrev-ref=? --symbolic --symbolic-full-name --all --branches=? \
        --tags=? --remotes=? --git-dir --absolute-git-dir --git-common-dir --git-path= --show-toplevel --show-prefix --show-cdup \
        --is-inside-work-tree --is-inside-git-dir --is-bare-repository --is-shallow-repository --show-object-format=? --path-format= \
        --show-superproject-working-tree"]).only_reading(),
    described("rev-list", references::no_files, &[COMMITS]),
    described("shortlog", references::no_files, &[COMMITS, "-n,--numbered -c,--committer -s,--summary -e,--email"]),
    described("merge-base", references::no_files, &["-a,--all --octopus --independent --is-ancestor --fork-point"]).only_reading(),
    described("describe", references::no_files, &["--all --tags --contains --abbrev=? --exact-match --long --match= --exclude= --always --first-parent --dirty=?"]).only_reading(),
    described("show-ref", references::no_files, &["--head --heads,--branches --tags -d,--dereference -s,--hash=? --verify --abbrev=? -q,--quiet"]).only_reading(),
    described("for-each-ref", references::no_files, &[REFERENCES, "--count="]).only_reading(),
    described("name-rev", references::no_files, &["--tags --name-only --always"]).only_reading(),
    described("show-branch", references::no_files, &["-a,--all -r,--remotes --list --current"]).only_reading(),
    described("cherry", references::no_files, &["-v"]).only_reading(),
    described("count-objects", references::no_files, &["-v,--verbose -H,--human-readable"]).only_reading(),
    described("version", references::no_files, &["--build-options"]).only_reading(),
    described("branch", references::list_references, &[REFERENCES, "--list,-l -a,--all -r,--remotes -v,--verbose -q,--quiet --show-current --abbrev=? \
        -d,--delete! -D! -m,--move! -M! -c,--copy! -C! -f,--force! -u,--set-upstream-to=! --unset-upstream! -t,--track=?!"]).taking_names()
        .shorthands(&[("-D", "-d -f"), ("-M", "-m -f"), ("-C", "-c -f")]),
    described("tag", references::list_references, &[REFERENCES, "--list,-l -n=? -a,--annotate! -s,--sign! -f,--force! -d,--delete! -m,--message='! -F,--file=!"]).taking_names(),
    described("remote", references::remote, &["-v,--verbose --push --all"]),
    described("worktree", references::worktree, &["--porcelain -v,--verbose -z -f,--force -b=' -B='"]),
    described("symbolic-ref", references::symbolic_ref, &["-q,--quiet --short -d,--delete -m="]),
    described("stash", references::stash, &["-u,--include-untracked -a,--all -k,--keep-index -p,--patch -q,--quiet -m,--message='"]).grammar(Grammar::Expression),
    described("reflog", references::reflog, &[]).grammar(Grammar::Expression),
    described("config", references::config, &["--get/--get-all/--get-regexp -l,--list --global --local --system -f,--file=< --show-origin --show-scope \
        --name-only --bool --int --type= --default= -z,--null --add! --unset! --unset-all! --replace-all! -e,--edit!"]),
    // The rest do more than the table says.
    described("rm", git::rm, &["-f,--force -n,--dry-run -r --cached --ignore-unmatch -q,--quiet"]).taking_files().doing_more(),
    described("mv", copy::mv, &["-f,--force -k -n,--dry-run -v,--verbose"]).taking_files().doing_more(),
    described("restore", git::restore, &["-s,--source= -p,--patch -W,--worktree -S,--staged -q,--quiet --ours --theirs -m,--merge"]).taking_files().doing_more(),
    described("checkout", git::checkout, &["-q,--quiet -f,--force -b=' -B=' -t,--track=? --no-track -d,--detach --orphan=' --ours --theirs -m,--merge -p,--patch"]).taking_files().doing_more(),
    unknown("switch", &["-c,--create=' -C,--force-create=' -d,--detach -f,--force,--discard-changes -m,--merge -q,--quiet -t,--track=?"]).taking_names(),
    unknown("add stage", &["-n,--dry-run -v,--verbose -f,--force -i,--interactive -p,--patch -e,--edit -u,--update -A,--all -N,--intent-to-add"]).taking_files(),
    unknown("commit", &["-a,--all -p,--patch -C,--reuse-message= -c,--reedit-message= --fixup= --squash= -F,--file= --author=' --date= -m,--message=' \
        -t,--template= -s,--signoff --trailer= -n,--no-verify --allow-empty --allow-empty-message --cleanup= -e,--edit --no-edit --amend \
        -i,--include -o,--only -v,--verbose -q,--quiet --dry-run -S,--gpg-sign=? --no-gpg-sign -u,--untracked-files=?"]),
    unknown("push", &[TRANSFER, "--prune --mirror -n,--dry-run --porcelain -d,--delete --follow-tags --atomic -o,--push-option= --repo= \
        --receive-pack,--exec= --force-with-lease=? --force-if-includes -u,--set-upstream --no-verify"]).taking_names(),
    unknown("fetch", &[TRANSFER, "-a,--append --depth= --unshallow --dry-run -p,--prune -P,--prune-tags -n,--no-tags -t,--tags -j,--jobs="]).taking_names(),
    unknown("pull", &[TRANSFER, "-r,--rebase=? --no-rebase --ff --no-ff --ff-only --autostash -s,--strategy= -X,--strategy-option= -p,--prune"]).taking_names(),
    unknown("clone", &["-q,--quiet -v,--verbose --bare --mirror -o,--origin= -b,--branch= -c,--config= --depth= --recursive,--recurse-submodules=?"]),
    described("reset", git::reset, &["--soft --mixed --hard --merge --keep -q,--quiet -p,--patch"]).taking_names().doing_more(),
    unknown("clean", &["-d -f,--force -i,--interactive -n,--dry-run -q,--quiet -e,--exclude= -x -X"]).taking_files(),
    unknown("merge", &["--ff --no-ff --ff-only --squash --abort --continue -e,--edit --no-edit --no-verify -m,--message=' -F,--file= -s,--strategy= -X,--strategy-option="]).taking_names(),
    unknown("cherry-pick", &["-e,--edit -x -m,--mainline= -n,--no-commit -s,--signoff --abort --continue --skip"]).taking_names(),
    unknown("revert", &["-e,--edit --no-edit -m,--mainline= -n,--no-commit -s,--signoff --abort --continue --skip"]).taking_names(),
    unknown("update-ref", &["-d -m= --no-deref --stdin"]),
    described("rebase", runners::runs_option, &["-i,--interactive --onto= --continue --abort --skip --root --autosquash --autostash --no-verify \
        -f,--force-rebase -r,--rebase-merges=? -s,--strategy= -X,--strategy-option= --command,-x,--exec="]).taking_names(),
    described("submodule", runners::with_runners, &[]).grammar(Grammar::Expression).subcommands(&[wrapper("foreach", runners::runs_script, &["--recursive -q,--quiet"])]),
    described("bisect", runners::with_runners, &[]).grammar(Grammar::Expression).subcommands(&[wrapper("run", runners::runner, &[])]),
];

pub const PROGRAMS: &[Program] = &[described("git", git::git, &["-C= -c= -P,--no-pager --no-optional-locks --no-replace-objects --no-advice -v -h \
    -p,--paginate! --git-dir=! --work-tree=! --namespace=! --config-env=! --exec-path=?! --bare! --literal-pathspecs! --glob-pathspecs! \
    --noglob-pathspecs! --icase-pathspecs! --attr-source=!"]).grammar(Grammar::OptionsFirst).subcommands(SUBCOMMANDS)];

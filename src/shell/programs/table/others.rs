//! Programs whose files are not all known. Their entries give command rules the options, and path rules the files that they change by name.

use crate::shell::programs::program::{Grammar, Program, described, unknown, wrapper, writes};
use crate::shell::programs::{changing, runners};

/// A program with a subcommand that runs another command.
const fn with_runners(
    names: &'static str,
    options: &'static [&'static str],
    subcommands: &'static [Program],
) -> Program {
    described(names, runners::with_runners, options).grammar(Grammar::Expression).subcommands(subcommands)
}

const NPM: &str = "-g,--global -f,--force -y,--yes -s,--silent -q,--quiet --verbose --json --dry-run -D,--save-dev -E,--save-exact -S,--save \
    --prefix,-C= --registry= --loglevel= --tag= --access= --otp= --userconfig= --cache= --if-present --ignore-scripts";
const EXEC_OPTIONS: &str = "-y,--yes -p,--package= --command,-c,--call=";
const EXEC: Program = wrapper("exec x", runners::runner, &[EXEC_OPTIONS]);
const RUN: Program = wrapper(
    "run",
    runners::runner,
    &["-q,--quiet --frozen --locked --no-sync --with= --python,-p= --project= --group= --extra= -n,--name="],
);
const CONTAINER_RUN: &str = "-d,--detach -i,--interactive -t,--tty --rm --privileged -e,--env= -v,--volume= -p,--publish= -u,--user= -w,--workdir= \
    --name= --network,--net= --mount= --entrypoint= --platform=";
const REMOVE: &str = "-f,--force -v,--volumes -a,--all";

pub const PROGRAMS: &[Program] = &[
    wrapper("python python2 python3", runners::python, &["-m= -c= -W= -X= -B -E -I -O -S -s -u -v -q -V"]),
    described("dotenv op doppler aws-vault infisical", runners::runs_after_dashes, &[]),
    described("nix-shell", runners::runs_option, &["--command,--run="]),
    with_runners("npm", &[NPM, "-w,--workspace= --workspaces"], &[
        EXEC,
        unknown("install i add", &[NPM]),
        unknown("uninstall un remove rm", &[NPM]),
        unknown("run run-script", &[NPM]),
        unknown("test t", &[NPM]),
        unknown("publish", &[NPM]),
    ]).taking_names(),
    with_runners("pnpm yarn bun", &[NPM, "-r,--recursive -F,--filter= --dir,--cwd= -w,--workspace-root"], &[EXEC, wrapper("dlx", runners::runner, &[EXEC_OPTIONS]), unknown("install i", &[NPM])]).taking_names(),
    with_runners("uv poetry pipenv pdm conda pipx", &["-q,--quiet -v,--verbose --directory= --project="], &[RUN]),
    with_runners("bundle", &[], &[EXEC]),
    with_runners("mise direnv", &["-C,--cd= -q,--quiet -y,--yes"], &[described("exec x", runners::runs_after_dashes, &["--command,-c="])]),
    unknown("pip pip3", &["-q,--quiet -v,--verbose -U,--upgrade -e,--editable= -r,--requirement= -i,--index-url= -y,--yes --user --isolated"]),
    unknown("cargo", &["-q,--quiet -v,--verbose --locked --offline --frozen --color= --config= -Z= -C= -p,--package= -r,--release -F,--features= -j,--jobs="]).taking_names(),
    unknown("make gmake", &["-C,--directory= -f,--file,--makefile= -j,--jobs=? -k,--keep-going -n,--dry-run,--just-print -s,--silent,--quiet -B,--always-make"]).taking_names().taking_files(),
    unknown("docker podman", &["-H,--host= -c,--context= --config= -l,--log-level= -D,--debug --tls --tlsverify"]).subcommands(&[
        unknown("run", &[CONTAINER_RUN]),
        unknown("exec", &[CONTAINER_RUN]),
        unknown("rm", &[REMOVE]),
        unknown("rmi", &[REMOVE]),
        unknown("system", &[REMOVE]),
        unknown("container", &[REMOVE]),
        unknown("image", &[REMOVE]),
        unknown("volume", &[REMOVE]),
        unknown("compose", &["-f,--file= -p,--project-name= --profile= --env-file= -v,--volumes -d,--detach"]),
    ]),
    unknown("kubectl oc", &["-n,--namespace= --context= --cluster= --user= --kubeconfig= -s,--server= --token= --as= -v,--v= -A,--all-namespaces \
        -f,--filename= -k,--kustomize= -l,--selector= -o,--output= -c,--container= -R,--recursive --all --force"]).taking_names(),
    unknown("helm", &["-n,--namespace= --kube-context= --kubeconfig= -f,--values= --debug"]).taking_names(),
    unknown("gh", &["-R,--repo= -X,--method= -H,--header= -b,--body= -t,--title= -q,--jq= --json= -y,--yes"]).taking_names(),
    unknown("aws", &["--profile= --region= --output= --endpoint-url= --query= --debug --no-cli-pager --recursive"]),
    unknown("curl", &["-X,--request= -d,--data= -F,--form= -H,--header= -o,--output=> -O,--remote-name -T,--upload-file= -u,--user= -k,--insecure \
        -L,--location -s,--silent -S,--show-error -f,--fail -i,--include -I,--head -v,--verbose -x,--proxy= -A,--user-agent= -b,--cookie= \
        -K,--config= -m,--max-time= -w,--write-out= -D,--dump-header=> --output-dir="]).taking_files(),
    unknown("wget", &["-O,--output-document=> -o,--output-file=> -P,--directory-prefix=> -q,--quiet -r,--recursive -c,--continue -i,--input-file="]).taking_files(),
    described("rsync", changing::transfer, &["-a,--archive -r,--recursive -v,--verbose -z,--compress --dry-run,-n -e,--rsh= -c,--checksum -u,--update \
        -l,--links -L,--copy-links -p,--perms --times,-t -g,--group -o,--owner -h,--human-readable -i,--itemize-changes -q,--quiet -P --progress \
        --delete/--delete-before/--delete-during/--delete-after --exclude/--include/--exclude-from/--include-from/--files-from/-f,--filter= \
        --chmod= --chown= --bwlimit= --timeout= --info= --max-size= --min-size= --link-dest= --backup-dir= --suffix= --rsync-path= --log-file=>"])
        .taking_files().doing_more(),
    described("scp", changing::transfer, &["-r -p -q -v -C -P= -i= -o= -F= -J= -l= -c= -S="]).grammar(Grammar::OptionsFirst).taking_files().doing_more(),
    described("install", changing::install, &["-c -C,--compare -d,--directory -D -g,--group= -m,--mode= -o,--owner= -p,--preserve-timestamps -s,--strip \
        -b -S,--suffix= -t,--target-directory= -T,--no-target-directory -v,--verbose"]).bsd("-S -D= -T= -f= -B=").taking_files().doing_more(),
    described("tar", changing::tar, &["-c,--create -x,--extract,--get -t,--list -f,--file= -C,--directory= -z,--gzip -j,--bzip2 -J,--xz -v,--verbose \
        -p,--preserve-permissions -O,--to-stdout -P,--absolute-names --exclude= --strip-components="]).taking_files().doing_more(),
    described("gzip gunzip bzip2 bunzip2 xz unxz", changing::compress, &["-# -c,--stdout,--to-stdout -d,--decompress -f,--force -k,--keep -l,--list \
        -n,--no-name -q,--quiet -t,--test -v,--verbose -z -e -S,--suffix= -T,--threads="]).taking_files().doing_more(),
    described("patch", changing::patch, &["-p,--strip= -i,--input= -o,--output=> -d,--directory= -F,--fuzz= -r,--reject-file= -z,--suffix= -B,--prefix= \
        -V,--version-control= -b,--backup -f,--force -l -N,--forward -R,--reverse -s,--silent -t,--batch -u,--unified --dry-run"]).taking_files().doing_more(),
    // A digit is a part of `-0777` or `-l12`, after which more options may follow.
    described("perl", changing::in_place, &["-0/-1/-2/-3/-4/-5/-6/-7 -a -c -l -n -p -s -t -T -w -W -i=? -e/-E= -I= -C=? -F=? -m=? -M=? -x=?"])
        .grammar(Grammar::OptionsFirst).doing_more(),
    described("ruby", changing::in_place, &["-0/-1/-2/-3/-4/-5/-6/-7 -a -c -l -n -p -w -i=? -e= -I= -r= -E= -F=? -W=? -x=?"])
        .grammar(Grammar::OptionsFirst).doing_more(),
    writes("shred", &["-f,--force -n,--iterations= -s,--size= -u --remove=? -v,--verbose -x,--exact -z,--zero --random-source="]).doing_more(),
    unknown("unzip", &["-d=> -o -q -n -j"]).taking_files(),
    unknown("zip", &[]).taking_files(),
    unknown("apt apt-get dnf yum", &["-y,--yes,--assume-yes -q,--quiet -o,--option= -f,--fix-broken"]),
    unknown("systemctl", &["--user --now -f,--force -q,--quiet -H,--host= --no-pager"]),
    unknown("go gofmt terraform tofu java javac ffmpeg openssl xcodebuild gcc clang", &[]).grammar(Grammar::SingleDash),
];

// The everyday programs with their options, as their manuals give them.

const FD_OPTIONS = "-H, -I, -u, -L, -d 1, -d2, -e txt, -e PEM, -t f, -E secrets, -E '*.js', -E /src, -p";

/** Commands that search or list folders. `folder` gives the word for one. */
export function searches({ pick, some }, folder) {
  const paths = () => pick("", "", () => `-- ${folder()}`, "-- '*.txt'", "-- '*.pem' .env", "-- . ':!docs'", "-- :/");
  const filters = `--include='*.txt', --include '*.pem', --include=.env, --exclude='*.js', --exclude=.env, \
--exclude-dir=src, --exclude-dir=secrets, --exclude-dir={docs,lib}, --include='*.'{js,pem}, --exclude '*'`;
  const globs = `-g '*.txt', -g '!*.js', -g '!secrets', -g 'src/**', -g '.*', --iglob '*.PEM', -g '*.{pem,log}', -t js, \
-t txt, -T md, --hidden, --hidden, -uu, -u, --no-ignore, -L, --max-depth 2, -g '!.env', -g '*'`;
  const test = () =>
    pick(
      ...["", "-type f", "-name '*.txt'", "-iname '*.PEM'", "! -name '*.js'", "-path '*/lib/*'", "-size -2 -type f"],
      ...["-name '*.md' -o -name '*.txt'", "\\( -name '.e*' -o -name '*.js' \\)", "-name src -prune -o -type f"],
      ...["-not -path './secrets/*' -type f", "-regex '.*txt'", "-path ./secrets -prune -o -name '*.txt'"],
    );
  const find = () =>
    `find ${pick("", "", "", "-L", "-H")} ${folder()} ${some("-maxdepth 1, -maxdepth 2, -mindepth 1, -depth", 1)} ${test()}`;
  return {
    find,
    any: () =>
      pick(
        () => `grep -${pick("r", "r", "rn", "R", "rl", "rh", "ri")} ${some(filters)} hit ${pick(folder, folder, "")}`,
        () => `grep ${pick("-e hit", "hit")} ${folder()} ${pick("-r", "--recursive", "-d recurse")} ${some(filters)}`,
        () => `grep -rH ${some(filters, 1)} ${pick("-- hit", "-e hit --")} ${folder()} ${folder()}`,
        () => `rg ${some(globs, 3)} ${pick("hit", "-n hit", "-l hit", "--files", "-e hit --")} ${folder()}`,
        () => `rg hit ${pick(folder, "")} ${some(globs)}`,
        () =>
          `${find()} ${pick("", "", "-print", "-type f -exec grep -H hit {} +", "-type f ! -path '*.git/*' -exec cat {} \\;")}`,
        () => `git grep ${some("-n, -l, --cached, --untracked, -i", 1)} hit ${paths()}`,
        () => `git diff ${some("--name-only, --name-status, -U0, -R, --numstat", 1)} ${pick("", "HEAD~2")} ${paths()}`,
        () => `git ${pick("show", "show HEAD~1", "log -p", "log -2 -p", "log --name-only")} --format=%s ${paths()}`,
        () => `git ${pick("status -s", "status -s -uall", "ls-files", "ls-files -o", "ls-files -m")} ${paths()}`,
      ),
  };
}

/** `file`, `folder` and `fresh` give the word for a file, a folder, and a name that is free. */
export function programs(random, { file, folder, fresh }) {
  const { pick, some } = random;
  const { any: search, find } = searches(random, folder);
  const files = () =>
    pick(
      file,
      file,
      () => `${file()} ${file()}`,
      () => `-- ${file()}`,
    );
  const place = () => pick(file, fresh, fresh, folder);
  const taking = (name, options) => () =>
    pick(`${name} ${some(options)} ${files()}`, `${name} ${file()} ${some(options)}`);

  const reader = () =>
    pick(
      taking("cat", "-n, -A, -s, --number, -"),
      taking("head", "-n 1, -n1, -c 40, --lines=2, --lines 2, -q, -40c, -vn 3, --li 1"),
      taking("tail", "-n 1, -n +1, -c40, --bytes 40, -q"),
      taking("wc", "-l, -w, -lc"),
      taking("nl", "-ba, -b a, -w 3, -s :"),
      taking("sort", "-u, -r, -k 2, -t :, -k2n, --key 1"),
      taking("cut -f1", "-d :, -d:, --complement"),
      taking("od", "-c, -A n, -t x1, -w, -N 30"),
      taking("base64", "-w 0, -w0, -i"),
      taking(pick("tac", "rev", "sha256sum", "md5sum", "paste", "fold", "fmt", "expand", "strings", "file"), "--"),
      taking(`grep ${pick("hit", "-e hit", "-ehit", "--regexp hit", "''")}`, "-n, -c, -A 1, -m1, --color, -C 2, -5"),
      taking(`sed ${pick("-n 1p", "s/a/b/", "-e p", "-ne '$p'", "'s|w x|y|g'", "-E '/hit/!d'")}`, "-s, -u, -z"),
      taking(`awk ${some("-F :, -v n=1, -F:")} ${pick("1", "'{print $2}'", "'NR>0'", "'/hit/ {print}'")}`, "n=2"),
      () => `${pick("grep -f", "grep -Ff", "rg -f", "cmp", "diff", "diff -u", "comm", "join")} ${file()} ${file()}`,
      () => `diff ${pick("-r", "-rN", "", "-N", "-rq")} ${folder()} ${pick(folder, folder, file)}`,
      () => `jq ${pick("-R .", "-r .a", "--arg a b -R .", () => `--rawfile a ${file()} -n '$a'`)} ${file()}`,
      () => `sed ${pick("'1r notes.md'", "'R .env'", "-e 1p -e 'r key.pem'", "'1e cat .env'")} ${file()}`,
      () => `awk ${pick(`'BEGIN{getline x < ".env"; print x}'`, `'BEGIN{ARGV[1]=".env"} 1'`)} ${file()}`,
      () => `${pick("dd status=none if=", "date -f ", "xargs -a ", "xxd ", "uniq ", "rg hit ")}${file()}`,
      () => `git ${pick("show HEAD:", "show :", "cat-file -p HEAD:", "show HEAD~1:./", "blame ", "diff ")}${file()}`,
      () => `git ls-files ${pick(folder, "'*.js'", "'*.pem'")} | xargs ${pick("cat", "wc -l", "rg hit")}`,
      () => `git -C ${folder()} ${pick("diff", "grep hit", "status -v -v", "show", "diff .", "ls-tree -r HEAD")}`,
      () => `git ${pick("diff --no-index", "diff", "log -p", "log -p --follow --", "grep hit HEAD --")} ${files()}`,
      () => `${pick("ls", "ls -la", "ls -R", "ls -d", "ls -RL", "du -a", "du -s", "stat")} ${pick(folder, file, "")}`,
      () => `${pick("echo", "printf '%s\\n'", "realpath", "test -f", "basename")} ${file()}`,
      () =>
        `${find()} ${pick("-execdir cat {} \\;", "-ls", "-print0 | xargs -0 cat", "| xargs cat", "| xargs grep -r hit", "| xargs -I{} head {}", "-exec sh -c 'cat $0' {} \\;")}`,
      () =>
        `fdfind ${some(FD_OPTIONS, 3)} ${pick(".", "txt", "-g '*.pem'")} ${folder()} ${pick("", "-x cat", "-X cat")}`,
      search,
      search,
      search,
    );

  const writer = () =>
    pick(
      () => `cp ${some("-f, -p, -v, -n, -u, -b, -l, -s, --parents, -P", 1)} ${files()} ${place()}`,
      () => `cp ${pick("-r", "-a", "-RL", "-rT", "-rH")} ${folder()} ${pick(folder, fresh)}`,
      () => `${pick("cp", "mv", "ln", "ln -s")} ${pick("-t ", "--target-directory=")}${folder()} ${files()}`,
      () => `mv ${some("-f, -v, -n, -T, -b", 1)} ${pick(file, folder)} ${place()}`,
      () => `ln ${pick("-s", "-sf", "", "-f", "-sfn", "-sr")} ${pick(file, folder)} ${pick(place, place, "")}`,
      () => `rm ${some("-f, -v, -d")} ${files()}`,
      () => `rm ${pick("-r", "-rf", "--recursive", "-R")} ${folder()}`,
      () => `mkdir ${some("-p, -m 700, -v")} ${pick(fresh, "made/deep/er", "docs/new/../adr/x")}`,
      () => `${pick("touch", "touch -c", "touch -r a.txt", "truncate -s 0", "unlink", "rmdir", "tee -a")} ${place()}`,
      () => `chmod ${pick("700", "+x", "-w", "-R go-r", "--reference=src")} ${pick(file, folder)}`,
      () =>
        `sed ${pick("-i", "-i.bak", "-ni", "--in-place=.o", "-i --follow-symlinks", "-i'src/*'")} s/hit/x/ ${files()}`,
      () => `sed -n ${pick("'w new.txt'", "'s/hit/x/w b.txt'", "'1{p;W b.txt\n}'")} ${file()}`,
      () => `awk ${pick(`'{print > "new.txt"}'`, `'{print | "deploy"}'`, `'{system("deploy")}'`)} ${file()}`,
      () => `${pick("sort -o ", "sort -uo", "sort --output=", "dd of=", "git diff --output=")}${place()} < ${file()}`,
      () => `${pick("uniq", "uniq -c", "xxd", "xxd -l 9")} ${file()} ${place()}`,
      () =>
        `${find()} ${pick("-delete", "-exec rm {} +", "| xargs rm", "-exec sed -i s/h/x/ {} +", () => `-fprint ${fresh()}`)}`,
      () => `${find()} -exec ${pick("cp {} docs", "mv {} {}.old", "chmod 700 {}", "touch {}/x")} \\;`,
      () => `mktemp ${pick("-p docs", "docs/adr/tmp.XXXX", "-d -p src", "--tmpdir=lib tmp.XXX")}`,
    );

  return { reader, writer };
}

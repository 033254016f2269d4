use super::{Shell, check, files};
use crate::disk::memory::MemoryDisk;
use crate::shell::testing::plant;

#[test]
fn grep_opens_what_its_filters_leave() {
    files(&[
        ("grep .env a; grep -e x b; grep -f c d; grep x s", "r:a r:b r:d r:c r:s"),
        ("grep -r x", "r:.{.env,.gitignore,a.txt,b.txt,out/o.js,s/a.ts,s/d/k.pem}"),
        ("grep -d recurse x s", "r:s{a.ts,d/k.pem}"),
        ("grep -rn x --include='*.ts' --include=*.js .", "r:.{out/o.js,s/a.ts}"),
        ("grep -r --include='*.txt' --exclude=a.txt x .", "r:.{b.txt}"),
        ("grep -r --exclude=a.ts --include='*.ts' x s", "r:s{a.ts,d/k.pem}"),
        ("grep -r --exclude-dir=d x s", "r:s{a.ts}"),
        ("grep -r --exclude-dir=s/d --exclude='*.{ts,pem}' x s", "r:s{a.ts,d/k.pem}"),
        ("grep -R --include=l x .", "r:.{l}"),
        ("grep *.txt", "r:a.txt r:b.txt"),
        ("grep \"$X\" a", "r:a ?Word"),
        ("grep -- \"$X\" a; grep -e \"$X\" b; grep \"^$X\" c", "r:a r:b r:c"),
        ("grep -- $X a", "r:a ?Word"),
    ]);
}

#[test]
fn ripgrep_passes_over_hidden_and_ignored_files() {
    files(&[
        ("rg x", "r:.{a.txt,b.txt,s/a.ts,s/d/k.pem}"),
        ("rg --hidden -g '!s' x", "r:.{.gitignore,a.txt,b.txt}"),
        ("rg -uu -d1 x", "r:.{.env,.gitignore,a.txt,b.txt}"),
        ("rg -g '.e*' -g '*.ts' x", "r:.{.env,s/a.ts}"),
        ("rg -g '!*.ts' -g 'a.*' x s", "r:s{a.ts}"),
        ("rg -g '!s/d' x s; rg -g '!s/d' x ../w/s", "r:s{a.ts} r:../w/s{a.ts,d/k.pem}"),
        ("rg -t ts x", "r:.{s/a.ts}"),
        ("rg --iglob .ENV x s", "r:s{a.ts,d/k.pem}"),
        ("rg --files s", "n:s{a.ts,d/k.pem}"),
        ("echo | rg x; rg x <<< a; rg --version", ""),
        ("cd s; echo | rg -f -; echo | xargs -I{} rg -e {}", "r:s{a.ts,d/k.pem}"),
        ("cd s; rg x < a.ts", "r:s/a.ts r:s{a.ts,d/k.pem}"),
        ("rg --pre a x b", "r:b ?Option"),
        ("fd -e ts; fd K s", "n:.{s/a.ts} n:s{d/k.pem}"),
    ]);
    let omp = Shell::omp();
    check(
        |line| omp.files(line),
        &[
            ("rg -g '!s/d' x s", "r:s{a.ts,d/k.pem}"),
            ("rg -g '!d' x s", "r:s{a.ts}"),
            ("rg --files -g '!d' s", "n:s{a.ts,d/k.pem}"),
            ("rg --files -g '!**/d/**' s", "n:s{a.ts}"),
        ],
    );
}

#[test]
fn find_touches_what_reaches_its_actions() {
    files(&[
        ("find s", "n:s{a.ts,d/k.pem}"),
        ("find . -name '*.ts' -o -iname 'B*'", "n:.{b.txt,s/a.ts}"),
        ("find -maxdepth 1 -type f ! -name '.*'", "n:.{a.txt,b.txt}"),
        ("find . -path ./s -prune -o -name 'a*' -print", "n:.{a.txt}"),
        ("find s -not -path '*/d/*' -size +1", "n:s{a.ts}"),
        ("find s -name d -prune -o -delete", "d:s{a.ts,d/k.pem}"),
        ("find s -mindepth 2 -name d -prune -o -print", "n:s{a.ts,d/k.pem}"),
        ("find . \\( -name '*.js' -o -name '*.ts' \\) -delete", "d:.{out/o.js,s/a.ts}"),
        ("find s -delete -name x", "d:s{a.ts,d/k.pem}"),
        ("find s -name '*.ts' -exec sed -i p {} +", "n:s{a.ts} r:s{a.ts} w:s{a.ts}"),
        ("find s -name d -exec rm -r {} +", "n:s{} d:s{d/k.pem}"),
        ("find s -name s -exec rm -r {} +", "n:s{} d:s{a.ts,d/k.pem}"),
        ("find s -name x -execdir cat {} y \\;", "n:s{} r:s{} ?Folder"),
        ("find s -name x -exec cp {} {}.bak \\;", "n:s{} r:s{} ?Word"),
        ("find -L . -name l -type d", "n:.{l}"),
        ("find out -fprint f", "w:f n:out{o.js}"),
        ("find -H l -exec rm {} +", "n:l{k.pem} d:l{k.pem}"),
        ("find s -name '*.ts' -exec uniq {} +", "n:s{a.ts} w:s{a.ts}"),
        ("find s -name '*.ts' -exec env -C out cat {} +", "n:s{a.ts} ?Word"),
        ("find s -odd", "?Option"),
        ("find s -name $X", "?Word"),
    ]);
}

#[test]
fn a_listing_shows_names() {
    files(&[
        ("ls", "n:.{a.txt,b.txt,l}"),
        ("ls -la", "n:.{.env,.gitignore,a.txt,b.txt,l}"),
        ("ls -R s; ls -d out", "n:s{a.ts,d/k.pem} n:out"),
        ("tree -L 1 s; tree -I 'd|x' ./s", "n:s{a.ts} n:./s{a.ts}"),
        ("du -sh s; du -a out; stat -c %s .env", "n:s n:out{o.js} n:.env"),
    ]);
}

#[test]
fn xargs_gets_the_files_of_a_listing() {
    files(&[
        ("find s -name '*.ts' | xargs grep -l x", "n:s{a.ts} r:s{a.ts}"),
        ("find s -name '*.ts' -print0 2>/dev/null | xargs -0 rm", "n:s{a.ts} d:s{a.ts}"),
        ("find s -name '*.ts' | xargs -I% sed -n p %", "n:s{a.ts} r:s{a.ts}"),
        ("find out | grep -v x | sort -u | head -5 | xargs cat", "n:out{o.js} r:out{o.js}"),
        ("git ls-files '*.ts' | xargs wc -l", "n:.{s/a.ts} r:.{s/a.ts}"),
        ("cd s; find d -type f | xargs rg x", "n:s/d{k.pem} r:s/d{k.pem} r:s{a.ts,d/k.pem}"),
        ("cd s; find d -type f | xargs -r rg x", "n:s/d{k.pem} r:s/d{k.pem}"),
        ("find out | xargs cat > c", "n:out{o.js} w:c r:out{o.js}"),
        ("find out | xargs cat > out/c", "n:out{o.js} w:out/c r:out{o.js} ?ChangedGlob"),
        ("make; find out | xargs cat", "n:out{o.js} r:out{o.js} ?Program ?ChangedGlob"),
    ]);
    for line in [
        "find out -print0 | xargs cat",
        "find out | xargs -0 cat",
        "find out | xargs -d o cat",
        "find out -ls | xargs cat",
        "find out 2>&1 | xargs cat",
        "find out | grep -o o | xargs cat",
        "find out | head -c 5 | xargs cat",
        "find out | grep x | xargs rm",
        "find out | sed s/o/x/ | xargs cat",
        "find out | env -C s xargs cat",
        "{ echo .env; find out; } | xargs cat",
        "f() { echo .env; find out; }; f | xargs cat",
    ] {
        files(&[(line, "n:out{o.js} ?Word")]);
    }
    files(&[
        ("git ls-files -s a.txt | xargs cat", "n:a.txt ?Word"),
        ("git -C s ls-files a.ts | xargs cat", "n:s/a.ts ?Word"),
    ]);
}

#[test]
fn a_name_that_xargs_would_split_may_be_any() {
    let shell = Shell::on(plant(MemoryDisk::linux()).file("/w/out/a .env/b"));
    check(
        |line| shell.files(line),
        &[
            ("find out -name b | xargs cat", "n:out{a .env/b} r:out{a .env/b} ?Word"),
            ("find out -name b | xargs -I% cat %", "n:out{a .env/b} r:out{a .env/b} ?Word"),
            ("find out/a* -name b | xargs cat", "n:out/a .env{b} r:out/a .env{b} ?Word"),
            ("find out -name b -print0 | xargs -0 cat", "n:out{a .env/b} r:out{a .env/b}"),
            ("find out -name o.js | xargs cat", "n:out{o.js} r:out{o.js}"),
        ],
    );
}

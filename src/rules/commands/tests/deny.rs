use super::*;

/// Checks the lines that `rule` surely matches, those that it may, and those that it does not.
#[track_caller]
fn denies(rule: &str, sure: &[&str], possible: &[&str], others: &[&str]) {
    let (list, shell) = (DenyList::new(rules(&["x y", rule])), Shell::bash());
    let answer = |line: &str| match list.find_in(&shell.without_disk(line)) {
        Some((_, found)) if found.is_sure && found.rule == 1 => "sure".into(),
        Some(_) => "possible".into(),
        None => "no".into(),
    };
    let rows = [(sure, "sure"), (possible, "possible"), (others, "no")];
    check(
        answer,
        &rows.iter().flat_map(|(lines, expected)| lines.iter().map(|line| (*line, *expected))).collect::<Vec<_>>(),
    );
}

#[test]
fn a_deny_finds_its_program_and_subcommand() {
    denies(
        "git push",
        &[
            "git push x",
            "/usr/bin/git push",
            "GIT.exe push",
            "git-push",
            "git -C x --no-pager push",
            "A=1 sudo git push $X",
            "\"$D/git\" push",
            "git --odd x push",
        ],
        &["git $X", "git \"$X\" push", "git -C $D status", "git p*", "$X", "git -c alias.p=push p", "xargs git"],
        &[
            "git",
            "git pushy",
            "git stash push",
            "git -C push status",
            "git log $X",
            "git -C \"$D\" status",
            "git \"s$X\"",
            "echo git push",
            "\"$D/x\" push",
        ],
    );
    denies(
        "kubectl delete",
        &["kubectl -n prod delete x", "kubectl --odd=1 delete"],
        &[],
        &["kubectl -n delete get", "kubectl get delete"],
    );
    denies("npm install", &["npm i x", "npm -g install"], &[], &["npm run install", "npm -s run install"]);
    denies("pip install", &["pip3 install a", "python3 -m pip install a"], &[], &["python3 a.py pip install"]);
    denies("cargo publish", &["cargo +nightly publish"], &[], &["cargo test publish"]);
    denies("./deploy.sh", &["deploy.sh", "s/deploy.sh a", "bash -e deploy.sh", ". deploy.sh"], &[], &["cat deploy.sh"]);
    denies("sudo rm -rf", &["sudo -u me /bin/rm -fr x"], &[], &["rm -rf x", "sudo rm x"]);
}

#[test]
fn a_deny_finds_its_options_anywhere_and_by_any_name() {
    denies(
        "git push --force",
        &["git push a b --force", "git push -uf", "git push --forc", "git push a +b"],
        &["git push \"$X\"", "git push -o $X", "git \"$X\" -f"],
        &[
            "git push --force-with-lease",
            "git push -o -f",
            "git fetch -f",
            "git push a \"$(git branch --show-current)\"",
            "git push a \"b/$X\"",
            "git push -o \"$X\"",
            "git \"$X\"",
        ],
    );
    denies(
        "rm -rf",
        &["rm -fr a", "rm a -R --force", "rm --rec -f"],
        &["rm *", "rm -f \"$X\""],
        &["rm -f a", "rm -- -rf", "rm *.o", "rm -f \"$D/a\"", "rm -- $X"],
    );
    denies("git branch -D", &["git branch -df a", "git branch --delete --force a"], &[], &["git branch -d a"]);
    denies(
        "git commit -n",
        &["git commit -anm a", "git commit --no-verify"],
        &[],
        &["git commit -mn", "git commit -m -n", "git commit -m \"$X\""],
    );
    denies("curl -X POST", &["curl -sXPOST a", "curl a --request=POST"], &["curl -X \"$M\""], &["curl -X GET POST"]);
    denies("a --mode prod", &["a --mode=prod", "a b --mode prod"], &[], &["a --mode dev", "a prod"]);
    denies("a -xy", &["a -y -zx"], &[], &["a -x"]);
    denies("terraform -destroy", &["terraform apply --destroy"], &[], &["terraform -d -estroy"]);
    denies("find -delete", &["find . -name a -delete"], &[], &["find . -depth -ls -size 1"]);
    denies("git log -S", &["git log -Sa"], &[], &["git log -Ga"]);
}

#[test]
#[cfg_attr(windows, ignore = "its home folder is a Unix path")]
fn a_denied_file_is_any_operand() {
    denies(
        "rm -rf /",
        &["rm -rf a /", "rm -fr //."],
        &["rm -rf \"$D/\"", "rm $X"],
        &["rm -rf /a", "rm -f \"$X\"", "rm -rf \"$D/a\""],
    );
    denies(
        "rm -r ~",
        &["rm -r ~/", "rm -r $HOME", "rm -r /h"],
        &[],
        &["rm -r ~/a", "rm -r /h2", "t=$(mktemp -d); rm -r $t", "find . -exec rm -r {} +"],
    );
    denies("cat .env", &["cat a ./.env"], &["cat .e*"], &["cat *.txt"]);
    denies("git push origin main", &["git push -u origin main"], &[], &["git push main origin"]);
}

#[test]
fn wildcards_stay_in_their_word_unless_they_stand_alone() {
    denies("git * main", &["git main", "git push a main"], &[], &["git push mainly"]);
    denies("npm run test:*", &["npm run test", "npm run test:a"], &[], &["npm run tests"]);
    denies("curl:*", &["curl a"], &[], &["curly"]);
    denies("git push --force*", &["git push --force-with-lease", "git push -f"], &[], &["git push"]);
    denies("python3*", &["python3 a"], &[], &["ipython"]);
    denies("git *--hard*", &["git reset --hard"], &[], &["git reset"]);
    denies("*", &["a", "$X"], &[], &["x=1"]);
    denies("a '*'", &["a '*'"], &[], &["a b"]);
}

#[test]
fn a_deny_may_be_exact_or_spell_a_variable() {
    denies("=git push", &["git push", "git -C a push"], &[], &["git push a", "git push -u"]);
    denies(
        "HUSKY=0 git commit",
        &["HUSKY=0 git commit", "export HUSKY=0; git commit"],
        &["HUSKY=$X git commit"],
        &["git commit"],
    );
}

#[test]
fn a_deny_finds_its_words_behind_versions_wrappers_and_settings() {
    denies("pip install", &["pip3.12 install a"], &[], &["pipx install a"]);
    denies("* push", &["git -C x push", "a b push"], &["$X"], &["git pull"]);
    denies("git push :*", &["git push"], &[], &["git pull"]);
    denies("a deploy", &["a A=1 deploy"], &[], &["a b A=1 deploy"]);
    denies("sudo npm install", &["sudo npm i"], &[], &[]);
    denies("sudo rm -rf", &["sudo rm -R --force a", "sudo --odd x /bin/rm -R --force a"], &[], &[]);
    denies("timeout * rm -rf", &["timeout 5 rm -R --force a"], &[], &["timeout 5 rm -R a"]);
    denies("rm -rf .", &["rm -rf ./"], &[], &["rm -rf ./a"]);
    denies("cat ./--", &["cat -- --"], &[], &["cat --"]);
}

#[test]
fn an_option_that_is_not_known_is_read_both_with_a_value_and_without() {
    denies("a --force prod", &["a prod --force", "a --force=prod"], &["a --force \"$X\""], &["a --force dev"]);
    denies("a -X POST", &["a -XPOST", "a -X=POST"], &[], &["a -X GET", "a -X"]);
    denies("a --mode", &["a \"--mode=$X\""], &[], &[]);
    denies("a --mode *", &["a --mode", "a --mode b"], &[], &[]);
    denies("a -x", &["a -zxy"], &[], &["a -z=x"]);
    denies("a --force*", &["a --force-it"], &[], &["a --for"]);
    denies("a -*", &["a -x", "a --long"], &[], &["a b"]);
}

#[test]
fn an_option_is_looked_up_where_its_program_would() {
    denies("npm install -g", &["npm install --global"], &[], &[]);
    denies("rm --recurs", &["rm -R a"], &[], &[]);
    denies("kubectl delete -n prod", &["kubectl delete --namespace prod"], &[], &[]);
    denies("git push --force", &["git push -c --force"], &[], &[]);
    denies("git commit -n", &["git commit -nm-x"], &[], &["git commit -m-n"]);
    denies("git commit -m *", &["git commit -m"], &[], &[]);
}

#[test]
fn a_word_that_is_not_known_may_be_whatever_fits_its_known_ends() {
    denies(
        "a prod-*-db",
        &[],
        &["a \"prod-x$X\"", "a \"pr$X\"", "a \"$X-x-db\"", "a \"${X}b\""],
        &["a \"dev$X\"", "a \"$X.txt\""],
    );
    denies(
        "a b c",
        &[],
        &["a $X", "a \"$X\" b c", "a \"$X\" value b c", "a --odd \"x$X\" b c", "a x* b c"],
        &["a \"$X\"", "a \"x$X\" b c"],
    );
    denies("git push", &[], &["git -C $D push"], &[]);
    denies("git *--hard* -q", &[], &["git \"$X\""], &[]);
    denies(
        "git push --force",
        &[],
        &["git push \"${X}ce\"", "git push \"--f$X\"", "git push \"$X-force\""],
        &["git push \"--q$X\"", "git push \"$X.txt\""],
    );
    denies("git push --force*", &[], &["git push \"--force-w$X\""], &[]);
    denies("curl -o", &[], &["curl \"$X/a\""], &[]);
    denies("a --mode=prod/x", &[], &["a \"$X/x\""], &[]);
}

#[test]
fn an_exact_deny_holds_unless_the_command_surely_has_more() {
    denies("=git push -f", &["git push --force"], &[], &["git push -f -u"]);
    denies("=git push", &["git push $X"], &[], &[]);
    denies("=git push *", &["git push a b"], &[], &[]);
    denies("=a b", &["a -x b"], &[], &["a b -x"]);
    denies("=a", &["a"], &[], &["a -x"]);
}

#[test]
fn a_variable_is_found_by_its_name_and_its_value() {
    denies("HUSKY=0 git commit", &["A=1 HUSKY=0 Z=1 git commit"], &[], &["HUSKY=1 git commit", "A=0 git commit"]);
    denies("HUSKY=* git commit", &["HUSKY=$X git commit"], &[], &["git commit"]);
}

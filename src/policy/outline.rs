//! A command line as the log keeps it. A model writes files with here-documents, `echo` and quoted scripts, so those go.
//! So does the value of a variable, which is often a password.

const MOST_CHARACTERS: usize = 240;
const LEFT_OUT: char = '…';
/// Whatever follows one of these, up to the next operator, may be a file's contents.
const PRINTERS: [&str; 2] = ["echo", "printf"];

/// The first line of `command`, without quoted text, a here-document, the value of a variable or what a printer is given.
pub fn outline(command: &str) -> String {
    let command = command.trim();
    let (mut kept, mut word) = (String::new(), String::new());
    let (mut rest, mut is_printed) = (command.chars().peekable(), false);
    let leave_out = |kept: &mut String| kept.extend((!kept.ends_with(LEFT_OUT)).then_some(LEFT_OUT));
    let (mut count, mut previous) = (0, ' ');
    while let Some(one) = rest.next() {
        let is_after_dollar = std::mem::replace(&mut previous, one) == '$';
        if count == MOST_CHARACTERS || one == '\n' || (one == '<' && rest.peek() == Some(&'<')) {
            leave_out(&mut kept);
            break;
        }
        // A printer's arguments may hold substitutions, whose operators do not end them.
        if is_printed && (one == '`' || one == '(') {
            break;
        }
        is_printed &= !matches!(one, '|' | '&' | ';' | '>' | '<');
        if matches!(one, '\'' | '"') {
            skip_quoted(&mut rest, one, one == '"' || is_after_dollar);
            leave_out(&mut kept);
            word.clear();
        } else if is_printed {
            rest.next_if(|_| one == '\\');
            leave_out(&mut kept);
        } else {
            if kept.ends_with(LEFT_OUT) && matches!(one, '|' | '&' | '>' | '<') {
                kept.push(' ');
            }
            kept.push(one);
            kept.extend(rest.next_if(|next| one == '\\' && *next != '\n'));
            count += 1;
            if one == '=' && !word.is_empty() && !word.contains(char::is_lowercase) {
                while rest.next_if(|next| !next.is_whitespace() && !"'\"`$();&|<>\\".contains(*next)).is_some() {
                    leave_out(&mut kept);
                }
            }
            is_printed = one.is_whitespace() && PRINTERS.contains(&word.as_str());
            if one.is_alphanumeric() { word.push(one) } else { word.clear() }
        }
    }
    kept
}

fn skip_quoted(rest: &mut impl Iterator<Item = char>, quote: char, has_escapes: bool) {
    while let Some(one) = rest.next().filter(|one| *one != quote) {
        if one == '\\' && has_escapes {
            rest.next();
        }
    }
}

#[cfg(test)]
mod tests {
    use super::outline;

    #[test]
    fn the_words_stay_and_what_could_be_a_files_contents_goes() {
        for (command, expected) in [
            ("cd app && git push origin main", "cd app && git push origin main"),
            ("git commit -m 'it''s \"done\"' -q", "git commit -m … -q"),
            ("cat > .env <<EOF\nKEY=1\nEOF", "cat > .env …"),
            ("tee .env <<< KEY=1", "tee .env …"),
            ("echo KEY=1 \"a > \\\" b\" c\\;d >> .env; ls", "echo … >> .env; ls"),
            ("/bin/printf $'KEY=\\'1; 2' | tee .env", "/bin/printf … | tee .env"),
            ("echo a $(b; c) KEY=1", "echo …"),
            ("python3 -c \"open('f', 'w').write('KEY')\"", "python3 -c …"),
            ("cat it\\'s\nKEY=1", "cat it\\'s…"),
            ("export DB_PASS=hunter2; A=b'c d' make --jobs=2", "export DB_PASS=…; A=… make --jobs=2"),
            ("sed 'KEY", "sed …"),
        ] {
            assert_eq!(outline(command), expected);
        }
        assert_eq!(outline(&"é".repeat(9_000)), format!("{}…", "é".repeat(240)));
    }
}

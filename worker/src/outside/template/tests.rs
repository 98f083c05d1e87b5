use std::fs;

use super::*;

fn setting(parameters: &[(&str, &str)]) -> OutsideSetting {
    OutsideSetting { parameters: parameters.iter().map(|&(key, value)| (key.into(), value.into())).collect(), seed: 7 }
}

fn start_folder() -> tempfile::TempDir {
    let start = tempfile::tempdir().unwrap();
    fs::create_dir(start.path().join("train")).unwrap();
    for name in ["my det.py", "python3", "model.bin", "key.txt"] {
        fs::write(start.path().join(name), "abc").unwrap();
    }
    start
}

/// The filled words, joined by `|`, with the start folder written as START.
fn filled(line: &str, setting: &OutsideSetting) -> String {
    let start = start_folder();
    let words = Template::command(line).unwrap().fill_in(start.path(), Path::new("/s {out}"), setting);
    words.join("|".as_ref()).to_str().unwrap().replace(start.path().to_str().unwrap(), "START")
}

#[test]
fn placeholders_and_the_users_files_become_absolute_and_all_else_stays() {
    assert_eq!(
        filled("python3 'my det.py' train train/ --model=model.bin -v $HOME -i {input} --to={out}/x", &setting(&[])),
        "python3|START/my det.py|train|START/train/|--model=START/model.bin|-v|$HOME|-i|/s {out}/input|--to=/s {out}/out/x"
    );
}

#[test]
fn tiras_variables_are_filled_in() {
    assert_eq!(
        filled("det $inputDataset/pairs ${outputDir}/x $TIRA_OUTPUT_DIR $outputDirs ${n}", &setting(&[])),
        "det|/s {out}/input/pairs|/s {out}/out/x|/s {out}/out|$outputDirs|${n}"
    );
}

#[test]
fn a_parameters_value_stays_one_word_of_text() {
    let setting = setting(&[("n", "{out} $outputDir; x"), ("model-file", "model.bin")]);
    assert_eq!(
        filled(r#"det --n={n} {model-file} {seed} {{n}} '{"a":{"b":1}}' {}"#, &setting),
        r#"det|--n={out} $outputDir; x|START/model.bin|7|{n}|{"a":{"b":1}}|{}"#
    );
}

#[test]
fn a_template_that_cannot_work_says_why() {
    for (line, parameter, error) in [
        ("det 'open {input} {out}", None, TemplateError::Quote),
        (" ", None, TemplateError::Empty),
        ("det {input}", None, TemplateError::Lacks("out")),
        ("det {pairs} {source} {susp} {out}", None, TemplateError::Lacks("src")),
        ("det {input} {out} > log", None, TemplateError::Shell(">".into())),
        ("det {input} {out} {n}", None, TemplateError::UnknownParameter("n".into())),
        ("det {input} {out}", Some(("n", "3")), TemplateError::UnusedParameter("n".into())),
        ("det {input} {out}", Some(("out", "3")), TemplateError::ReservedName("out".into())),
    ] {
        let checked = Template::command(line).and_then(|it| it.check(&setting(parameter.as_slice()).parameters));
        assert_eq!(checked, Err(error));
    }
    assert_eq!(Template::stream("det {n}").unwrap_err(), TemplateError::PlaceholderInStream);
}

#[test]
fn the_identity_has_the_named_files_and_no_other_argument() {
    const SHA256_OF_ABC: &str = "ba7816bf8f01cfea414140de5dae2223b00361a396177a9cb410ff61f20015ad";
    let start = start_folder();
    for (line, name, files) in [
        ("python3 -u './my det.py' --key=secret.py train/", "my det.py", ["./my det.py", "model.bin"]),
        (r#"sh -c 'pypy3 "my det.py"; true'"#, "my det.py", ["my det.py", "model.bin"]),
        ("/opt/detect key.txt secret", "detect", ["key.txt", "model.bin"]),
    ] {
        let identity = Template::stream(line).unwrap().identity_in(start.path(), &setting(&[("model", "model.bin")]));
        let files = files.map(|file| (file.to_owned(), SHA256_OF_ABC.to_owned())).into();
        assert_eq!(identity, Identity { name: name.to_owned(), files });
    }
}

#[test]
fn the_values_of_arguments_are_masked_however_they_are_written() {
    let line =
        "env TOKEN=first1 detect --api-key=second --password third3 -kfourth ZmlmdGg= -c 'x --key sixth6 {out}' -n 10";
    assert_eq!(
        Template::command(line)
            .unwrap()
            .secrets()
            .mask("TOKEN=first1 --api-key=second --password third3 -kfourth ZmlmdGg= sixth6 10"),
        "TOKEN=*** --api-key=*** --password *** -k*** *** *** 10"
    );
}

use crate::support::Desk;

const COPIED: &str = "The lighthouse keeper climbed the granite tower every evening to trim the lamp. \
    Storms from the western ocean battered the lighthouse through the long winter. \
    The keeper recorded each passing ship in a leather logbook beside the lamp. \
    Supply boats reached the granite tower only when the ocean lay calm. \
    In spring the keeper painted the lighthouse and polished the lamp again.";
const ALIGN: &str = "align essay.txt article.txt --method topic --set sweeps=30";

fn desk(essay: &str) -> Desk {
    let desk = Desk::new();
    desk.write("essay.txt", essay);
    desk.write("article.txt", COPIED);
    desk
}

#[test]
fn offsets_count_code_points_and_lead_to_the_quoted_text() {
    let essay = format!("😀𝒜 é!\r\n\r\n{COPIED}");
    let desk = desk(&format!("\u{feff}{essay}"));
    let json = desk.run(&format!("{ALIGN} --format json")).expect(0, &[]).json();
    let found = &json["detections"][0];
    for (side, text) in [("this", essay.as_str()), ("source", COPIED)] {
        let [offset, length] =
            ["offset", "length"].map(|key| found[format!("{side}_{key}")].as_u64().unwrap() as usize);
        let quoted: String = text.chars().skip(offset).take(length).collect();
        assert!(quoted.contains("logbook") && found[format!("{side}_text")] == quoted, "{found}");
    }
    assert_eq!(desk.run(&format!("{ALIGN} --format json --threads 1")).json(), json);
}

#[test]
fn every_text_format_quotes_the_passage_without_its_control_characters() {
    let desk = desk(&COPIED.replace("logbook", "logbook \x1b[2J"));
    for format in ["table", "json", "csv", "markdown", "latex"] {
        let text = desk.run(&format!("{ALIGN} --format {format}")).expect(0, &[]).stdout;
        assert!(text.contains("2J") && !text.contains('\x1b'), "{text}");
    }
}

#[test]
fn explain_shows_the_stages_even_when_nothing_is_found() {
    let desk = desk("");
    let json = desk.run(&format!("{ALIGN} --explain --format json")).expect(0, &[]).json();
    assert!(json["detections"].as_array().unwrap().is_empty() && json["windows"].is_array(), "{json}");
    let text = desk.run(&format!("{ALIGN} --explain")).expect(0, &[]).stdout;
    assert!(text.lines().any(|line| line == "windows") && text.contains("No reused passage found."), "{text}");
}

#[test]
fn the_share_of_each_text_is_that_of_its_passages() {
    let own = "Bread wants flour, water, salt and time, and an oven that is hotter than most cooks dare. ".repeat(4);
    let desk = desk(&format!("{own}\n\n{COPIED}"));
    let json = desk.run("align essay.txt article.txt --format json").expect(0, &[]).json();
    let share = COPIED.len() as f64 / (own.len() + 2 + COPIED.len()) as f64;
    assert_eq!([&json["this_share"], &json["source_share"]], [share, 1.0], "{json}");
    let text = desk.run("align essay.txt article.txt").stdout;
    let sentence = format!("{:.1}% of the suspicious text, and 100.0% of the source.\n", 100.0 * share);
    assert!(text.ends_with(&sentence), "{text}");
}

#[test]
fn an_empty_text_is_named_in_every_format() {
    let desk = desk("\u{feff} \r\n");
    assert_eq!(desk.run("align essay.txt article.txt").stdout, "No reused passage found. essay.txt is empty.\n");
    for format in ["json", "csv", "html"] {
        desk.run(&format!("align article.txt essay.txt --format {format}")).expect(0, &["essay.txt is empty"]);
    }
}

#[test]
fn only_texts_in_different_languages_are_pointed_to_the_semantic_method() {
    let russian = "Смотритель маяка каждый вечер поднимался на гранитную башню, чтобы поправить лампу. ";
    let english = "Bread wants flour and water, and it is best when the oven is hotter than most of us would dare. ";
    for (essay, is_pointed) in [(russian, true), (english, false)] {
        let text = desk(&essay.repeat(4)).run("align essay.txt article.txt").expect(0, &[]).stdout;
        assert_eq!(text.contains("--method semantic"), is_pointed, "{text}");
    }
}

#[test]
fn slips_are_named() {
    let desk = desk(COPIED);
    desk.run("align essay.txt lost.txt").expect(1, &["lost.txt"]);
    desk.run("align essay.txt article.txt --method guess").expect(2, &["guess"]);
    desk.run("align essay.txt article.txt --explain --format csv").expect(2, &["--explain", "csv"]);
}

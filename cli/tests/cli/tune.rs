use crate::support::Desk;

const TUNE: &str = "tune sample --method topic --set sweeps=20 --format json --out grid";

#[test]
fn the_best_flags_give_the_top_rows_score_and_the_grid_resumes() {
    let desk = Desk::new();
    let line = format!("{TUNE} --grid topics=3,10 --grid minsup=2,9");
    let ranking = desk.run(&line).expect(0, &[]).json();
    let plagdets: Vec<f64> =
        ranking["rows"].as_array().unwrap().iter().map(|row| row["plagdet"].as_f64().unwrap()).collect();
    assert!(plagdets.len() == 4 && plagdets.is_sorted_by(|a, b| a >= b) && plagdets[0] > plagdets[3], "{plagdets:?}");
    assert!(ranking["cross_validated_plagdet"].as_f64().unwrap() > 0.0);
    let run =
        desk.run(&format!("run sample --format json {}", ranking["best"].as_str().unwrap())).expect(0, &[]).json();
    assert!((run["all"]["macro"]["plagdet"].as_f64().unwrap() - plagdets[0]).abs() < 1e-12);
    assert_eq!(desk.run(&line).expect(0, &["48 of 48"]).json(), ranking);
    desk.run(&format!("{TUNE} --grid topics=3,11 --grid minsup=2,9")).expect(1, &["topics is 10, not 11"]);
}

#[test]
fn a_grid_over_seeds_gives_a_spread_and_picks_no_seed() {
    let desk = Desk::new();
    let ranking = desk.run(&format!("{TUNE} --grid seed=1,2,3")).expect(0, &[]).json();
    let (rows, spread) = (ranking["rows"].as_array().unwrap(), &ranking["spread"][0]);
    for (seed, row) in (1..).zip(rows) {
        assert_eq!((&row["rank"], &row["seed"], &row["mean"]), (&1.into(), &seed.into(), &spread["mean"]));
    }
    assert_eq!(spread["max"].as_f64(), rows.iter().filter_map(|row| row["plagdet"].as_f64()).reduce(f64::max));
    assert!(spread["standard_deviation"].as_f64().unwrap() > 0.0);
    assert_eq!(ranking["best"], "--method topic --set sweeps=20");
    assert!(desk.read("grid/ranking.csv").contains("mean,cross_validated,signature"));
}

#[test]
fn a_faulty_grid_is_refused_before_any_work() {
    let desk = Desk::new();
    for (grid, words) in [
        ("topic=3,4", "`topic`"),
        ("topics=3,x", "`x`"),
        ("seed=1,-1", "`-1`"),
        ("topics=3,03", "twice"),
        ("sweeps=1,2", "twice"),
        ("topics=3 --grid topics=4", "twice"),
    ] {
        desk.run(&format!("{TUNE} --grid {grid}")).expect(2, &[words]);
    }
    assert!(!desk.path("grid").exists());
}

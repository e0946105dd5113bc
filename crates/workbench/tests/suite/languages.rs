//! Translations: their files, their problems, and what hosts are given.

use std::path::Path;

use cardwave_battle::Content;
use cardwave_host::Game;
use cardwave_host::shapes::{Awaiting, to_json};
use cardwave_workbench::platform::native;
use cardwave_workbench::project::{LanguageUpdate, ProjectFiles, write_starter};
use serde_json::Value;
use tempfile::TempDir;

use crate::{in_repository, playable, starter};

struct Copy(TempDir);

impl Copy {
    fn new() -> Self {
        let folder = tempfile::tempdir().expect("a folder");
        write_starter(&*native().store, folder.path()).expect("a copy");
        Self(folder)
    }

    fn files(&self) -> ProjectFiles {
        ProjectFiles::open(native(), self.0.path()).expect("a project")
    }

    fn read(&self, path: &str) -> String {
        std::fs::read_to_string(self.0.path().join(path)).expect("a file")
    }

    fn replace(&self, path: &str, old: &str, new: &str) {
        assert!(self.read(path).contains(old), "{old}");
        std::fs::write(self.0.path().join(path), self.read(path).replacen(old, new, 1)).expect("a file");
    }

    fn update(&self) -> LanguageUpdate<'static> {
        let files = self.files();
        let settings = files.settings.read.as_ref().expect("settings");
        LanguageUpdate::new(&*native().store, self.0.path(), (settings, &files.readable()), "pl")
            .expect("a language")
    }

    /// Each code, with the line that it blames.
    fn problems(&self) -> Vec<String> {
        let text = self.read(POLISH);
        let line = |number: usize| text.lines().nth(number - 1).unwrap_or_default();
        self.files()
            .check()
            .diagnostics
            .iter()
            .map(|it| format!("{}: {}", it.problem.code.as_str(), line(it.line)))
            .collect()
    }
}

const POLISH: &str = "languages/pl.po";

#[test]
fn a_changed_text_is_stale_then_fuzzy_and_its_translation_is_never_lost() {
    let copy = Copy::new();
    let shipped = copy.read(POLISH);
    copy.update().save().unwrap();
    assert_eq!(copy.read(POLISH), shipped);

    copy.replace("cards/bargain.ron", "Choose a card to remove.", "Pick a card to remove.");
    copy.replace("cards/stoke.ron", "name: \"Stoke\"", "name: \"Kindle\"");
    assert_eq!(
        copy.problems(),
        ["stale-translation: msgid \"Choose a card to remove.\"", "stale-translation: msgid \"Stoke\""]
    );
    let name = cardwave_host::printed_cards(&playable(&copy.files()), Some(r#"["stoke"]"#), "pl")
        .unwrap()
        .remove(0)
        .name;
    assert_eq!(name, "Kindle");
    copy.update().save().unwrap();
    assert!(copy.read(POLISH).contains(
        "#, fuzzy\n#| msgid \"Stoke\"\nmsgctxt \"card/stoke/name\"\nmsgid \"Kindle\"\nmsgstr \"Podsycenie\""
    ));

    let stoke = copy.read("cards/stoke.ron").replace("Kindle", "Stoke");
    std::fs::remove_file(copy.0.path().join("cards/stoke.ron")).unwrap();
    copy.update().save().unwrap();
    assert!(copy.read(POLISH).contains("#~ msgstr \"Podsycenie\""));
    std::fs::write(copy.0.path().join("cards/stoke.ron"), stoke).unwrap();
    copy.replace("cards/bargain.ron", "Pick a card to remove.", "Choose a card to remove.");
    copy.update().save().unwrap();
    assert_eq!(copy.read(POLISH), shipped);
}

#[test]
fn a_missing_or_broken_translation_is_reported_with_its_line() {
    let copy = Copy::new();
    copy.replace(POLISH, "msgstr \"Podsycenie\"", "msgstr \"\"");
    copy.replace(
        POLISH,
        "Nałóż: {status:vulnerable} {vulnerable}.",
        "Nałóż: {status:vulnerable} {podatność}.",
    );
    assert_eq!(
        copy.problems(),
        [
            "bad-translation: msgid \"Deal {damage} damage. Apply {vulnerable} {status:vulnerable}.\"",
            "missing-translation: msgid \"Stoke\""
        ]
    );
    copy.replace(POLISH, "msgid \"Stoke\"", "msgid \"Stoke");
    assert_eq!(copy.problems(), ["bad-translation: msgid \"Stoke"]);
    assert_eq!(Vec::from_iter(playable(&copy.files()).languages()), ["en"]);
}

#[test]
fn a_language_goes_out_as_a_sheet_and_comes_back() {
    let copy = Copy::new();
    let shipped = copy.read(POLISH);
    for name in ["pl.csv", "pl.xlsx"] {
        let sheet = copy.0.path().join(name);
        copy.update().write_sheet(&sheet).unwrap();
        assert_eq!(copy.update().take_sheet(&sheet).unwrap().changed, 0);
    }
    copy.replace("pl.csv", ",Podsycenie,", ",'=Żar,");
    let mut update = copy.update();
    assert_eq!(update.take_sheet(&copy.0.path().join(Path::new("pl.csv"))).unwrap().changed, 1);
    update.save().unwrap();
    assert_eq!(copy.read(POLISH), shipped.replace("\"Podsycenie\"", "\"=Żar\""));
}

#[test]
fn a_sheet_neither_undoes_newer_work_nor_approves_what_nobody_has_read() {
    let copy = Copy::new();
    let take = |row: &str| {
        let sheet = copy.0.path().join("back.csv");
        std::fs::write(&sheet, format!("language,context,source,translation\n{row}\n")).unwrap();
        let mut update = copy.update();
        let taken = update.take_sheet(&sheet).map_err(|error| error.to_string());
        taken.map(|taken| (taken.changed, taken.passed_over.len(), update.progress().fuzzy))
    };
    assert_eq!(take("pl,card/strike/name,Blow,Bęc"), Ok((0, 1, 0)));
    assert!(
        take("de,card/strike/name,Strike,Schlag")
            .unwrap_err()
            .starts_with("cell A2 says that the row is in de")
    );
    assert_eq!(take("pl,card/strike/name,Strike,Raz, dwa").unwrap_err(), "cell E2 has no heading above it");

    copy.replace("cards/stoke.ron", "\"Stoke\"", "\"Stoke Up\"");
    assert_eq!(take("pl,card/stoke/name,Stoke Up,Podsycenie"), Ok((0, 0, 1)));
    assert_eq!(take("pl,card/stoke/name,Stoke Up,Żar"), Ok((1, 0, 0)));
}

#[test]
fn a_plural_knows_which_forms_its_language_needs() {
    use cardwave_runtime::tooling::words::{Piece, Template};
    let template = Template::new("{n, plural, one {# karta} many {# kart} other {# karty}}");
    let [Piece::Choice(plural)] = &template.pieces[..] else { panic!("{template:?}") };
    assert_eq!(
        ["pl", "en", "ja"].map(|language| plural.missing_form(language)),
        [Some(("few", 2)), None, None]
    );
}

#[test]
fn a_bundle_carries_its_languages_and_a_card_its_keywords() {
    let content = starter();
    for text in [content.bundle().to_ron(), content.bundle().to_json()] {
        let loaded = Content::from_bundle(&text).unwrap();
        let card =
            cardwave_host::printed_cards(&loaded, Some(r#"["lucky_knot"]"#), "pl-PL").unwrap().remove(0);
        assert_eq!(card.text, "Zyskaj: Osłona 1. Wyczerpanie.");
        assert_eq!(Vec::from_iter(card.keywords.iter().map(|it| &*it.name)), ["Osłona", "Wyczerpanie"]);
        assert!(card.keywords[0].is_status && card.keywords[0].text.ends_with(": X."));
        assert_eq!(card.parts[1].link.as_deref(), Some("status:ward"));
        assert_eq!(loaded.fingerprint(), content.fingerprint());
    }
}

/// The texts in a state that a player would read.
fn gather<'a>(value: &'a Value, texts: &mut Vec<&'a str>) {
    for (key, inner) in value.as_object().into_iter().flatten().filter(|(key, _)| *key != "parts") {
        let is_id = key == "name" && value.get("speed").is_some();
        let is_read = ["name", "text", "title", "prompt", "refusal"].contains(&&**key) && !is_id;
        texts.extend(inner.as_str().filter(|text| is_read && !text.is_empty()));
        gather(inner, texts);
    }
    for inner in value.as_array().into_iter().flatten() {
        gather(inner, texts);
    }
}

#[test]
fn all_that_a_player_reads_is_translated_and_play_is_the_same() {
    let duel = playable(&ProjectFiles::open(native(), &in_repository("graphs/duel")).unwrap());
    for (content, setup) in [(starter(), r#"{"campaign": "first_road"}"#), (duel, r#"{"encounter": "duel"}"#)]
    {
        for seed in 0..4 {
            let mut games = [(); 2].map(|()| Game::start(&content, setup, seed).unwrap());
            games[1].set_language("pseudo").unwrap();
            for turn in 0..150 {
                for game in &mut games {
                    while !matches!(game.run(u64::MAX), Awaiting::Input | Awaiting::Choice) {
                        game.tick(game.battle().time_left().unwrap_or_default());
                    }
                }
                let state = to_json(&games[1].state(None));
                let mut texts = Vec::new();
                gather(&state, &mut texts);
                assert_eq!(
                    texts.iter().find(|text| !text.starts_with('[') && text.parse::<i64>().is_err()),
                    None
                );
                for game in &mut games {
                    let actions = game.actions();
                    match (game.battle().choice().map(|it| it.fewest().max(1)), actions.len()) {
                        (Some(picks), _) => game.choose(&Vec::from_iter(0..picks)).unwrap(),
                        (None, 0) => {}
                        (None, count) => game.act(actions[turn % count.max(2).saturating_sub(1)]).unwrap(),
                    }
                }
            }
            assert_eq!(games[0].save(), games[1].save());
        }
    }
}

//! Language tags, and the plurals of each language.

use icu_locale_core::Locale;
use icu_plurals::{PluralCategory, PluralRuleType, PluralRules};

/// Gettext writes `pt_BR` where others write `pt-BR`. An empty tag is English.
fn locale(language: &str) -> Option<Locale> {
    if language.is_empty() { "en".parse().ok() } else { language.replace('_', "-").parse().ok() }
}

/// Whether it is a tag such as `pl` or `pt-BR`.
pub fn is_language(tag: &str) -> bool {
    !tag.is_empty() && locale(tag).is_some()
}

/// The place of a language among some. If `pt-BR` is not there, `pt` will do.
pub fn find_language(wanted: &str, known: &[&str]) -> Option<usize> {
    let wanted = locale(wanted)?;
    let place_of = |tag: Locale| known.iter().position(|own| locale(own).as_ref() == Some(&tag));
    let broader = Locale::from(wanted.id.language);
    place_of(wanted).or_else(|| place_of(broader))
}

fn rules(language: &str, sort: PluralRuleType) -> Option<PluralRules> {
    PluralRules::try_new(locale(language)?.into(), sort.into()).ok()
}

fn word(category: PluralCategory) -> &'static str {
    match category {
        PluralCategory::Zero => "zero",
        PluralCategory::One => "one",
        PluralCategory::Two => "two",
        PluralCategory::Few => "few",
        PluralCategory::Many => "many",
        PluralCategory::Other => "other",
    }
}

pub(super) fn plural_form(language: &str, sort: PluralRuleType, count: i64) -> &'static str {
    rules(language, sort).map_or("other", |rules| word(rules.category_for(count.unsigned_abs())))
}

pub(super) fn is_plural_form(selector: &str) -> bool {
    PluralCategory::all().any(|category| word(category) == selector)
}

/// The branches that a plural has in a language, such as `one` and `other`.
pub fn plural_forms(language: &str) -> Vec<&'static str> {
    rules(language, PluralRuleType::Cardinal)
        .map(|rules| rules.categories().map(word).collect())
        .unwrap_or_default()
}

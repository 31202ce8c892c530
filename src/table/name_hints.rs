//! Guesses what a column holds from its name.

pub const GROUP: &str =
    "sex gender race ethnicity ethnic group sensitive protected religion nationality disability age";
pub const COUNT: &str = "count counts freq frequency people n";
/// These may be counts, but are as often something that one person has.
pub const MAYBE_COUNT: &str =
    "number num total cnt persons cases applicants students pupils patients employees anzahl effectif";
pub const INDEX: &str = "id index unnamed row";
pub const AMOUNT: &str = "age years year income salary wage pay score height weight bmi iq hours days months size rate \
                          time distance experience tenure percent pct share";
pub const CODE: &str = "code id sex gender race ethnicity ethnic group religion nationality country region state county \
                        district school site hospital language caste category";
/// Things that are numbered, with no order to their numbers.
pub const PLACE: &str = "id code school site hospital clinic centre center district county state region country branch \
                         store firm company department dept team teacher doctor judge zip postcode pair stratum";
/// Words that add nothing to the name of what is numbered.
const NUMBER: &str = "no nr num nbr number";
pub const RATE: &str = "rate share percent percentage pct proportion ratio mean average";

/// The words of a name: `yPred_score` has y, pred and score.
pub fn words(name: &str) -> Vec<String> {
    let mut spaced = String::new();
    for (letter, previous) in name.chars().zip(" ".chars().chain(name.chars())) {
        if letter.is_uppercase() && previous.is_lowercase() {
            spaced.push(' ');
        }
        spaced.push(if letter.is_alphabetic() { letter } else { ' ' });
    }
    spaced.split_whitespace().map(str::to_lowercase).collect()
}

/// The position in `hints` of the first that is a word of `name`.
pub fn hint(name: &str, hints: &str) -> Option<usize> {
    let words = words(name);
    hints.split(' ').position(|hint| words.iter().any(|word| word == hint))
}

pub fn suggests(name: &str, hints: &str) -> bool {
    hint(name, hints).is_some()
}

/// Whether a name is that of one of `things` itself, as `school` and `school_no` are and `school_years` is not.
pub fn is_id_of(name: &str, things: &str) -> bool {
    let words = words(name);
    let is_among = |word: &String, hints: &str| hints.split(' ').any(|hint| hint == word);
    words.iter().rfind(|word| !is_among(word, NUMBER)).is_some_and(|word| is_among(word, things))
}

/// Surveys run their words together, as in PWGTP, fnlwgt, PERWT and WTMEC2YR.
pub fn suggests_weight(name: &str) -> bool {
    let is_weight = |word: &String| {
        ["weight", "wgt", "wght", "gewicht"].iter().any(|part| word.contains(part))
            || word.starts_with("wt")
            || word.ends_with("wt")
    };
    words(name).iter().any(is_weight) || suggests(name, "w poids pond peso expansion")
}

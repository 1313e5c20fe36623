//! The lists that `{{random}}` and `{{pick}}` choose from.

/// Splits at commas, except those written `\,`.
pub fn split_list(list: &str) -> Vec<String> {
    let mut previous = ' ';
    let is_separator = move |letter| std::mem::replace(&mut previous, letter) != '\\' && letter == ',';
    list.split(is_separator).map(|choice| choice.trim().replace("\\,", ",")).collect()
}

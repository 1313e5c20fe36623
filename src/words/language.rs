//! The languages that the proxy speaks, and choosing among them.

/// A language that has a catalogue.
#[derive(Debug, Default, Clone, Copy, PartialEq, Eq)]
pub enum Language {
    #[default]
    English,
    /// Simplified Chinese.
    Chinese,
}

impl Language {
    /// Returns the one that an `Accept-Language` header prefers, or English if it names none of ours.
    pub fn preferred_by(header: &str) -> Self {
        let accepted = accept_language::parse_with_quality(header);
        let mut wanted = accepted.iter().filter(|(_, quality)| *quality > 0.0);
        wanted.find_map(|(tag, _)| Self::of_tag(tag)).unwrap_or_default()
    }

    fn of_tag(tag: &str) -> Option<Self> {
        let primary = tag.split('-').next()?;
        [Self::English, Self::Chinese].into_iter().find(|language| primary.eq_ignore_ascii_case(language.tag()))
    }

    /// Returns its BCP 47 tag, which also names its folder of catalogues.
    pub fn tag(self) -> &'static str {
        match self {
            Self::English => "en",
            Self::Chinese => "zh",
        }
    }
}

#[test]
fn the_best_known_language_of_a_header_is_chosen() {
    for header in ["zh", "zh-CN,zh;q=0.9,en;q=0.8", "ZH-tw", "de, zh-Hans;q=0.5, en;q=0.4", "en;q=0.1, zh"] {
        assert_eq!(Language::preferred_by(header), Language::Chinese, "{header}");
    }
    for header in ["", "*", "de", "en-GB,zh;q=0.9", "zh;q=0", "zhx", ";;,q="] {
        assert_eq!(Language::preferred_by(header), Language::English, "{header}");
    }
}

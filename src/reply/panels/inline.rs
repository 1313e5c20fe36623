//! Making a card's HTML fit for a chat client's own page, where no frame holds it in.

use std::borrow::Cow;
use std::sync::LazyLock;

/// A larger bar is shown only on the stage.
const MAX_HTML_BYTES: usize = 64 << 10;
/// The allowed CSS properties. None can move an element out of its message or cover the client's controls.
const STYLE_PROPERTIES: &str = "align-items align-self background background-color background-image border \
    border-bottom border-collapse border-color border-left border-radius border-right border-style border-top \
    border-width box-shadow box-sizing color display flex flex-basis flex-direction flex-grow flex-shrink flex-wrap \
    font font-family font-size font-style font-weight gap grid-column grid-row grid-template-columns height \
    justify-content letter-spacing line-height list-style margin margin-bottom margin-left margin-right margin-top \
    max-height max-width min-height min-width opacity overflow padding padding-bottom padding-left padding-right \
    padding-top text-align text-decoration text-shadow text-transform vertical-align white-space width";
/// What a declaration needs in order to fetch something, or to disguise that.
const FETCHING: [&str; 5] = ["url(", "image-set(", "image(", "src(", "\\"];

static SANITIZER: LazyLock<ammonia::Builder> = LazyLock::new(|| {
    let mut sanitizer = ammonia::Builder::default();
    sanitizer
        .rm_tags(["a", "area", "map"])
        .add_tags(["font", "meter", "progress", "section"])
        .add_generic_attributes(["style", "open", "color", "align", "value", "min", "max"])
        .url_schemes(["data"].into())
        .url_relative(ammonia::UrlRelative::Deny)
        .filter_style_properties(STYLE_PROPERTIES.split_whitespace().collect())
        .attribute_filter(|_, name, value| Some(if name == "style" { without_fetches(value) } else { value.into() }));
    sanitizer
});

/// Returns the HTML on one line, with styles inlined and nothing that links or loads. It is empty if too large.
pub fn for_client_page(html: &str) -> String {
    if html.is_empty() || html.len() > MAX_HTML_BYTES {
        return String::new();
    }
    let inliner = css_inline::CSSInliner::options().load_remote_stylesheets(false).build();
    // A sheet that cannot be read leaves the bar plain.
    let styled = inliner.inline(html).map_or(Cow::Borrowed(html), Cow::Owned);
    let clean = SANITIZER.clean(&styled).to_string();
    if clean.len() > MAX_HTML_BYTES {
        return String::new();
    }
    // A blank line would end the HTML for a Markdown renderer, and some read Markdown inside it too.
    let lines: Vec<&str> = clean.lines().map(str::trim).filter(|line| !line.is_empty()).collect();
    lines.join("&#10;").replace('[', "&#91;").replace('`', "&#96;").replace('*', "&#42;")
}

fn without_fetches(style: &str) -> Cow<'_, str> {
    let fetches = |declaration: &str| FETCHING.iter().any(|sign| declaration.to_ascii_lowercase().contains(sign));
    style.split(';').filter(|declaration| !fetches(declaration)).collect::<Vec<_>>().join(";").into()
}

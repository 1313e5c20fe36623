//! The admin API's description of itself.

use crate::support::*;

#[test]
fn the_manual_has_the_document_that_is_served_and_every_type_in_it_is_defined() {
    let document = Proxy::start().get("openapi.json");
    assert!(document == read_json("docs/host/openapi.json"), "run `npm --prefix frames run generate`");
    for reference in found(r"/components/schemas/\w+", &document.to_string()) {
        assert!(document.pointer(&reference).is_some(), "{reference} is not defined");
    }
}

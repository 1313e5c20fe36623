//! Single files as people bring them.

use image::{DynamicImage, GenericImageView, ImageFormat, Rgb, RgbImage, Rgba, RgbaImage};

use super::*;

fn encoded(picture: impl Into<DynamicImage>, format: ImageFormat) -> Vec<u8> {
    let mut bytes = Cursor::new(Vec::new());
    picture.into().write_to(&mut bytes, format).unwrap();
    bytes.into_inner()
}

fn shown(proxy: &Proxy, route: &str) -> DynamicImage {
    image::load_from_memory(&proxy.admin("GET", &format!("library/mira/{route}"), b"").ok().body).unwrap()
}

#[test]
fn the_original_of_an_edited_card_is_known_and_the_edit_stays() {
    let proxy = Proxy::start();
    proxy.add(&plain_card());
    proxy.put("library/mira", &card(&[], json!({ "description": "EDITED" })));
    let again = upload(&proxy, "", &bytes_of(&plain_card()));
    assert_eq!(json!([again["id"], again["outcome"], again["revision"]]), json!(["mira", "known", 2]));
    assert_mentions(&again["notes"], "has a later version");
    let replaced = upload(&proxy, "replace=true", &bytes_of(&plain_card()));
    assert_eq!(json!([replaced["outcome"], replaced["revision"]]), json!(["revised", 3]));
}

#[test]
fn a_photo_stands_upright_and_a_transparent_picture_stays_so() {
    let proxy = Proxy::start();
    proxy.add(&plain_card());
    // White on the left, which a quarter turn to the right brings to the top.
    let mut photo =
        encoded(RgbImage::from_fn(64, 32, |x, _| Rgb([if x < 32 { 255 } else { 0 }; 3])), ImageFormat::Jpeg);
    let exif = b"\xFF\xE1\0\x22Exif\0\0MM\0*\0\0\0\x08\0\x01\x01\x12\0\x03\0\0\0\x01\0\x06\0\0\0\0\0\0";
    photo.splice(2..2, *exif);
    proxy.admin("PUT", "library/mira/portrait", &photo).ok();
    for (route, width) in [("portrait?width=16", 16), ("export?format=png", 32)] {
        let upright = shown(&proxy, route);
        assert_eq!(upright.dimensions(), (width, width * 2), "{route}");
        assert!(upright.get_pixel(2, 2)[0] > 200 && upright.get_pixel(2, width * 2 - 2)[0] < 50, "{route}");
    }
    proxy
        .admin("PUT", "library/mira/portrait", &encoded(RgbaImage::from_pixel(32, 32, Rgba([0; 4])), ImageFormat::Png))
        .ok();
    assert_eq!(shown(&proxy, "portrait?width=16").get_pixel(1, 1)[3], 0);
}

fn personas(count: usize, description: &str) -> Vec<u8> {
    let avatars = || (0..count).map(|number| format!("{number}.png"));
    let names: serde_json::Map<_, _> = avatars().map(|avatar| (avatar, json!("Wren"))).collect();
    let describe = |avatar: String| (avatar.clone(), json!({ "description": format!("{avatar} {description}") }));
    bytes_of(
        &json!({ "personas": names, "persona_descriptions": avatars().map(describe).collect::<serde_json::Map<_, _>>() }),
    )
}

#[test]
fn an_upload_that_passes_the_quota_part_way_leaves_nothing() {
    let proxy = Proxy::start();
    let ann = proxy.player("Ann", json!({ "upload_mib": 1 }));
    let refused = proxy.call("POST", "/player/api/library", &[ann], &personas(30, &"word ".repeat(5_000)));
    assert_eq!(refused.status, 413, "{}", refused.error());
    assert_eq!(proxy.get("library?player=Ann")["data"], json!([]));
}

#[test]
fn items_of_one_name_are_numbered_in_order() {
    let proxy = Proxy::start();
    let added = upload(&proxy, "", &personas(70, ""));
    let ids: Vec<_> = items(&added["also"]).map(|item| item["id"].as_str().unwrap()).collect();
    assert_eq!(ids, Vec::from_iter((2..=70).map(|number| format!("wren-{number}"))));
}

#[test]
fn an_address_must_be_https_and_public() {
    let proxy = Proxy::start();
    let listener = std::net::TcpListener::bind("127.0.0.1:0").unwrap();
    listener.set_nonblocking(true).unwrap();
    let place = listener.local_addr().unwrap();
    for (scheme, wanted) in [("http", "not an HTTPS address"), ("https", "could not be fetched")] {
        let address = format!("{scheme}://{place}/card.png");
        assert_mentions(&proxy.admin("POST", &format!("library?url={address}"), b"").error(), wanted);
        assert_mentions(&run(&proxy, &["import", &address]).1, wanted);
    }
    assert!(listener.accept().is_err());
}

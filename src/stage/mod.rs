pub fn router(_: &std::sync::Arc<crate::http::App>) -> axum::Router<std::sync::Arc<crate::http::App>> {
    axum::Router::new()
}

//! Running a template that a frontend or a script on the stage hands in.

use super::listeners::StartupWrites;
use super::{Game, ManualEditError, Pass};
use crate::chat::{PieceId, State};
use crate::content::Object;
use crate::sandbox::{Failure, Sandbox};
use crate::text::{Scene, Template};
use crate::words::phrase;

/// Renders `text` with the members of `data` as local variables. Returns the result and the state after its writes.
pub fn evaluate_template(
    game: &Game,
    sandbox: &Sandbox,
    scene: Scene,
    state: &State,
    text: &str,
    data: &Object,
) -> Result<(String, State), ManualEditError> {
    let outcome = Pass::run(game, sandbox, scene, state, |pass| {
        let piece = PieceId::new("stage", "template");
        if let Some(category) = pass.expander().errors.category_of(&piece) {
            return Err(Failure::new(category, phrase!("state-ran-away")));
        }
        // Templates can use the globals that scripts provide.
        pass.start_scripts(StartupWrites::Discard);
        let expansion = pass.expander().expand_conditional(&Template::parse(text))?;
        match pass.render_template(&expansion, data) {
            Ok(rendered) => Ok((rendered.text.to_string(), pass.state_after(state))),
            Err(failure) => {
                // A pass that this has ruined runs again, and must then leave it out.
                pass.expander().errors.record(&piece, failure.clone());
                Err(failure)
            }
        }
    })?;
    outcome.map_err(|failure| ManualEditError::Refused(phrase!("state-template-failed", detail = failure.detail)))
}

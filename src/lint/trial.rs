//! The mistakes that show only when a file's code runs. It plays alone, in the sandbox, up to its first prompt.

use serde_json::Value;

use super::failures::{FailureReader, Reach};
use super::texts::LintTarget;
use crate::assemble::{AssemblyError, CompiledCast, Rehearsal};
use crate::chat::{Moment, PieceError, PieceId};
use crate::content::{Cast, Content, Role};
use crate::import::Report;
use crate::sandbox::{Sandbox, SandboxDown};
use crate::state::{MessageKind, Pass, has_initial_data};
use crate::text::Template;
use crate::words::phrase;

/// Each greeting with code in it opens the story anew.
const MAX_TRIED_GREETINGS: usize = 20;
const FIRST_LINE: &str = "Hello.";
/// A fixed time and seed, so that one file always has the same findings.
const MOMENT: Moment = Moment { unix_ms: 1_750_000_000_000, offset: 0, seed: 1 };

/// Reports the scripts, initial values and templates that fail. A file with none of those is not played.
pub fn find_failures(content: &Content, document: &Value, target: &LintTarget, sandbox: &Sandbox, report: &mut Report) {
    let has_code = content.scripts().iter().any(|script| script.enabled)
        || target.entries.iter().any(|(_, entry)| entry.is_initvar())
        || target.prompts().any(|text| has_code(text.text));
    if !has_code {
        return;
    }
    let cast = CompiledCast::new(cast_of(content));
    let mut reader = FailureReader::new(content, document, target, report);
    if let Err(down) = play(&cast, target, sandbox, &mut reader) {
        report.warn(phrase!("lint-trial-failed", cause = down));
    }
}

fn has_code(text: &str) -> bool {
    text.contains("<%") || has_initial_data(text)
}

fn cast_of(content: &Content) -> Cast {
    let mut cast = Cast::default();
    match content {
        Content::Card(card) => {
            cast.card = (**card).clone();
            cast.books.extend(cast.card.book.take());
            cast.has_primary_book = !cast.books.is_empty();
        }
        Content::Book(book) => cast.books.push(book.clone()),
        Content::Preset(preset) => {
            cast.preset = (**preset).clone();
            cast.has_preset = true;
        }
        Content::Script(tree) => cast.global_scripts.clone_from(&tree.scripts),
        Content::Persona(persona) => cast.settings.persona = persona.clone(),
        Content::Regex(_) | Content::Chat(_) => {}
    }
    cast
}

/// Plays each step, and stops after one in which something ran away, as the next would take as long.
fn play(
    cast: &CompiledCast,
    target: &LintTarget,
    sandbox: &Sandbox,
    reader: &mut FailureReader,
) -> Result<(), SandboxDown> {
    let ran_away = |problems: &[PieceError]| problems.iter().any(|problem| problem.category.is_runaway());
    let mut opened = Rehearsal::open(cast, sandbox, MOMENT)?;
    reader.read_opening(&opened.problems, opened.failed_schema.as_ref());
    if ran_away(&std::mem::take(&mut opened.problems)) {
        return Ok(());
    }
    let mut story = opened.clone();
    let greetings = cast.cast().card.greetings.iter().enumerate();
    for (index, _) in greetings.filter(|(index, text)| *index == 0 || has_code(text)).take(MAX_TRIED_GREETINGS) {
        let mut greeted = opened.clone();
        greeted.greet(index)?;
        reader.read_greeting(&greeted.problems, index);
        if ran_away(&std::mem::take(&mut greeted.problems)) {
            return Ok(());
        }
        if index == 0 {
            story = greeted;
        }
    }
    if !target.prompts().any(|text| text.text.contains("<%")) {
        return Ok(());
    }
    story.add(FIRST_LINE, MessageKind::Message(Role::User))?;
    // A prompt that is too long has no findings of this kind, and its templates are still tried below.
    if let Err(AssemblyError::Sandbox(down)) = story.prompt() {
        return Err(down);
    }
    reader.read(&story.problems, Reach::FirstPrompt);
    if !ran_away(&story.problems) {
        reader.read(&render_all(cast, target, sandbox, &story)?, Reach::Forced);
    }
    Ok(())
}

/// Renders every template, whether or not the first prompt has it. Each is the piece `text:INDEX`.
fn render_all(
    cast: &CompiledCast,
    target: &LintTarget,
    sandbox: &Sandbox,
    story: &Rehearsal,
) -> Result<Vec<PieceError>, SandboxDown> {
    Pass::run(&cast.game, sandbox, story.scene(), &story.state, |pass| {
        pass.prepare_prompt();
        for (index, text) in target.texts.iter().enumerate() {
            if !text.is_replacement && text.text.contains("<%") && pass.expander().errors.halted.is_empty() {
                let expansion = pass.expander().expand(&Template::parse(text.text));
                pass.render(&PieceId::new("text", index), expansion);
            }
        }
        pass.expander().errors.problems.clone()
    })
}

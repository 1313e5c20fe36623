//! `/rp roll`.

use super::*;

#[test]
fn a_roll_alone_is_only_for_the_player_and_a_regenerate_keeps_it() {
    let proxy = Proxy::start();
    let mut chat = proxy.started(&plain_card(), json!({}));
    let rolls = [(); 3].map(|()| found(r"= \d+", &chat.command(&proxy, "roll 100d1000")).remove(0));
    assert!(rolls[0] != rolls[1] || rolls[1] != rolls[2]);
    chat.history.pop();
    assert!(chat.reply(&proxy).contains(&rolls[2]) && proxy.upstream.requests.lock().is_empty());
}

#[test]
fn a_roll_for_an_action_takes_a_value_of_the_state_and_tells_the_model() {
    let proxy = Proxy::start();
    let mut chat = proxy.started(&card(&[initvar("might: 4")], json!({})), json!({}));
    for (target, outcome) in [(6, "succeeds"), (7, "fails")] {
        chat.say(&proxy, &format!("/rp roll 2d1+might vs {target} I lift the gate"), "It creaks.");
        let prompt = proxy.upstream.prompt();
        assert!(prompt.contains(&format!("= 6 vs {target}: the attempt {outcome}")), "{prompt}");
        assert!(prompt.contains("I lift the gate") && !prompt.contains("/rp"));
    }
}

#[test]
fn what_cannot_be_rolled_is_refused_with_its_cause() {
    let proxy = Proxy::start();
    let mut chat = proxy.started(&card(&[initvar("place: quay")], json!({})), json!({}));
    for (dice, cause) in [("9999d6", "1000 dice"), ("1d6+place I try", "holds no number"), ("2d", "nothing was rolled")]
    {
        let answer = chat.command(&proxy, &format!("roll {dice}"));
        assert!(answer.contains(cause), "{answer}");
    }
    assert!(proxy.upstream.requests.lock().is_empty());
}

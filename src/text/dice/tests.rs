use super::*;

fn rolled(argument: &str, seed: u32) -> Result<Roll, Phrase> {
    let value_of = |path: &str| if path == "stats.wit" { Ok(4) } else { Err(Phrase::verbatim("unknown")) };
    DiceCheck::parse(argument)?.roll(&mut Dice::new(seed, "test"), &value_of)
}

#[test]
fn a_check_is_read_as_players_write_it() {
    for (argument, shown, action) in [
        ("2d1+3", "🎲 2d1+3 = 5", ""),
        ("D1", "🎲 1d1 = 1", ""),
        ("1-2", "🎲 1d1-2 = -1", ""),
        ("2d1 + 3 - 1d1 vs 4 I leap - and hope", "🎲 2d1+3-1d1 = 4 vs 4", "I leap - and hope"),
        ("1d1 +2 DC10: I duck.", "🎲 1d1+2 = 3 vs 10", "I duck."),
        ("1d1 - I run", "🎲 1d1 = 1", "I run"),
        ("1d1, 3 guards turn", "🎲 1d1 = 1", "3 guards turn"),
        ("4d1kh3", "🎲 4d1kh3 = 3", ""),
        ("4d1dl1", "🎲 4d1kh3 = 3", ""),
        ("1d1+stats.wit vs. stats.wit I lie", "🎲 1d1+stats.wit = 5 vs 4", "I lie"),
        ("1d1-@stats.wit", "🎲 1d1-stats.wit = -3", ""),
        ("1d1 with advantage vs 2 I dash\nfor it", "🎲 1d1 adv = 1 vs 2", "I dash\nfor it"),
        ("dis 1d1 discover it", "🎲 1d1 dis = 1", "discover it"),
        ("2 d1", "🎲 2d1 = 2", ""),
        ("1d1 adv +5 >= 6 I aim", "🎲 1d1+5 adv = 6 vs 6", "I aim"),
        ("1d1 优势 vs 12，我跳", "🎲 1d1 adv = 1 vs 12", "我跳"),
        ("1d1 ｖｓ １２我跳", "🎲 1d1 = 1 vs 12", "我跳"),
        ("２ｄ１＋３ 我跳过去", "🎲 2d1+3 = 5", "我跳过去"),
    ] {
        let roll = rolled(argument, 0).unwrap_or_else(|reason| panic!("{argument}: {reason}"));
        assert_eq!((&*roll.to_string(), &*DiceCheck::parse(argument).unwrap().action), (shown, action));
        assert_eq!(Roll::shown_in(&format!("`{roll}`")).unwrap().to_string(), shown);
    }
    assert_eq!(rolled("adv I sneak", 0).unwrap().formula, "1d20 adv");
}

#[test]
fn what_is_no_roll_is_refused_with_its_cause() {
    let code = |argument: &str| rolled(argument, 0).unwrap_err().code().map(String::from);
    for argument in ["", "I leap", "0d6", "1d0", "d", "2d6+", "2d6++1", "2d6kh3", "2d6dl2", "2d6*2", "1d99999999999"] {
        assert_eq!(code(argument).as_deref(), Some("dice-unreadable"), "{argument}");
    }
    for argument in ["1d20 2d6", "1d20 > 12", "1d20 vs 12 +3"] {
        assert_eq!(code(argument).as_deref(), Some("dice-unreadable"), "{argument}");
    }
    for argument in ["1001d6", "600d6+600d4", "99999999999999d6"] {
        assert_eq!(code(argument).as_deref(), Some("dice-too-many"), "{argument}");
    }
    assert_eq!(code(&format!("1d6{}", "+1".repeat(30))).as_deref(), Some("dice-too-long"));
    assert_eq!(code("1d6 vs 1.5").as_deref(), Some("dice-unreadable-target"));
    assert_eq!(rolled("1d6+luck", 0), Err(Phrase::verbatim("unknown")));
}

#[test]
fn the_dice_are_fair() {
    let mean = |argument| (0..4_000).map(|seed| rolled(argument, seed).unwrap().total).sum::<i64>() as f64 / 4_000.0;
    for (argument, expected) in [("1d20", 10.5), ("1d20 adv", 13.825), ("2d20kl1", 7.175), ("4d6kh3", 12.245)] {
        assert!((mean(argument) - expected).abs() < 0.3, "{argument}: {}", mean(argument));
    }
}

#[test]
fn the_macro_rolls_the_same_dice() {
    let total = roll_for_macro("4d6kh3+1", &mut Dice::new(7, "test"));
    assert_eq!(total, Some(rolled("4d6kh3+1", 7).unwrap().total));
}

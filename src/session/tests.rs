//! Locating, without a server. The whole of it is played in `tests/proxy/history_property`.

use super::fingerprint::{cut_like, digest, fingerprint};
use super::*;
use crate::chat::{Message, Node, NodeId, Outline, StateRef};
use crate::content::Role;

/// Words that begin with a capital are replies.
fn message(word: &str) -> Message {
    Message::new(if word.starts_with(char::is_uppercase) { Role::Assistant } else { Role::User }, word)
}

/// Returns one line of play, numbered from 1. A word that ends in `*` was played on the stage.
fn tree(words: &str) -> Tree {
    let mut tree = Tree::default();
    tree.insert(Outline::default());
    for (word, number) in words.split(' ').zip(1..) {
        let message = message(word);
        let id = NodeId(number);
        tree.insert(Outline {
            id,
            parent: tree.head,
            role: message.role,
            fingerprint: fingerprint(&message),
            digest: digest(&message),
            unseen: word.ends_with('*'),
            base: StateRef::unamended(tree.head),
            ..Outline::default()
        });
        tree.load(Node { id, message, ..Node::default() }.into());
        tree.head = id;
    }
    tree
}

fn history(words: &str) -> SentHistory {
    SentHistory::read(&words.split(' ').map(message).collect::<Vec<_>>())
}

fn plan(tree: &Tree, words: &str, node: u32, covered: usize) -> String {
    let history = history(words);
    let graft = Graft::plan(tree, &history, Anchor { node: NodeId(node), covered });
    let steps = graft.steps.iter().map(|step| match step {
        GraftStep::Copy(known) => format!(", copy {}", known.0),
        GraftStep::Edit(sent, like) => format!(", {} as {}", sent.message.text, like.0),
        GraftStep::Adopt(sent, _) => format!(", {}", sent.message.text),
    });
    format!("restore {}, at {}{}", graft.restored, graft.stock.0, steps.collect::<String>())
}

#[test]
fn a_graft_keeps_what_it_knows() {
    let tree = tree("Hello one First two Second three Third");
    assert_eq!(plan(&tree, "three Third four", 7, 2), "restore 5, at 7, four");
    assert_eq!(plan(&tree, "Second three", 5, 1), "restore 4, at 6");
    assert_eq!(plan(&tree, "Second Third four", 7, 2), "restore 4, at 5, copy 7, four");
    assert_eq!(plan(&tree, "two Third", 7, 2), "restore 3, at 4, copy 7");
    assert_eq!(plan(&tree, "two Changed three Third", 7, 4), "restore 3, at 4, Changed as 5, copy 6, copy 7");
    assert_eq!(plan(&tree, "Changed Third", 7, 2), "restore 4, at 4, Changed as 5, copy 7");
}

#[test]
fn a_reply_is_itself_and_no_edit_of_one_that_followed_the_same_words() {
    let tree = tree("Hello on First on Second three Third");
    assert_eq!(plan(&tree, "Hello on First three Third", 7, 5), "restore 0, at 3, copy 6, copy 7");
}

#[test]
fn stage_turns_stay_with_the_reply_that_quoted_them() {
    let tree = tree("Hello aside* Aside* one First more* More*");
    assert_eq!(plan(&tree, "Hello one First two", 5, 3), "restore 0, at 7, two");
    assert_eq!(plan(&tree, "Hello First two", 5, 2), "restore 0, at 3, copy 5, copy 6, copy 7, two");
}

#[test]
fn an_edited_reply_is_found_past_a_deleted_pair() {
    let tree = tree("Hello one Apples two Bananas three Cherries");
    let found = |words| {
        let history = history(words);
        let rewritten = RewrittenReply::new(&tree, &history, Anchor { node: NodeId(3), covered: 1 }, 2);
        rewritten.choose(&tree).map(|anchor| anchor.node.0)
    };
    assert_eq!(found("Apples three Plums"), Some(7));
    assert_eq!(found("Apples other Cherries!"), Some(7));
    assert_eq!(found("Apples two Plums"), Some(5));
    assert_eq!(found("Apples other Plums"), None);
}

#[test]
fn a_short_reply_alone_counts_only_among_the_last_two() {
    let tree = tree("Hello one First two Second three Third");
    let is_confirmed = |words, node| judge(&tree, &history(words), Anchor { node: NodeId(node), covered: 1 }).is_some();
    assert!(is_confirmed("Second other", 5) && is_confirmed("First two", 3));
    assert!(!is_confirmed("First other", 3));
}

#[test]
fn a_stopped_reply_is_cut_where_the_client_stopped() {
    let raw = "茶 <UpdateVariable>a</UpdateVariable> is hot.<UpdateVariable>b</UpdateVariable>";
    let (kept, beyond) = cut_like(raw, &Message::new(Role::Assistant, "茶  is "));
    assert_eq!([kept, &beyond], ["茶 <UpdateVariable>a</UpdateVariable> is ", "<UpdateVariable>b</UpdateVariable>"]);
}

#[test]
fn a_reply_after_a_command_is_its_answer_and_no_message() {
    let as_an_answer = SentHistory::read(&[message("/rp state"), message("First")]);
    assert!(as_an_answer.messages.is_empty());
}

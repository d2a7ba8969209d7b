//! How dropped pictures were paired, and the way to pair the rest by hand.

use wasm_bindgen_futures::spawn_local;
use yew::prelude::*;

use super::parts::{button, card, link, row_button, select, table};
use crate::dataset::{HandPair, Pairing};
use crate::text::counted;
use crate::web::page::{Links, Pictures, Sender};
use crate::workspace::{Event, LabelEvent};

const NAMES_SHOWN: usize = 100;
const CHOOSERS: [&str; 2] = ["A, the design", "B, the implementation"];

/// A pair that was made by hand can be taken apart until it `has_labels`.
pub fn paired(
    links: &Links,
    pictures: &Pictures,
    pairing: &Pairing,
    by_hand: &[HandPair],
    has_labels: impl Fn(&str) -> bool,
    swap: Callback<MouseEvent>,
) -> Html {
    let Pairing { pairs, left_over, passed_over, .. } = pairing;
    let is_by_hand = |id: &String| by_hand.iter().any(|pair| pair.id == *id);
    let (own, named): (Vec<_>, Vec<_>) = pairs.iter().partition(|(id, _)| is_by_hand(id));
    let row = |(id, [a, b]): (&String, &[String; 2])| {
        let unpair = links.sender().on(Event::Label(LabelEvent::Unpair(id.clone())));
        let last =
            html! { <>{ b }if is_by_hand(id) && !has_labels(id) { { " " }{ row_button("Unpair", id, unpair) } }</> };
        vec![link(links.route().to_labelling(id).hash(), id), a.into(), last]
    };
    let rows = own.into_iter().chain(named.into_iter().take(NAMES_SHOWN)).map(row).collect();
    let body = html! {
        <>
            if !pairs.is_empty() {
                <div class="capped">{ table("Pairs", &["Pair", CHOOSERS[0], CHOOSERS[1]], rows) }</div>
                { button("", "Swap A and B", swap) }
            }
            if !left_over.is_empty() {
                <details data-left-over="" open={left_over.len() < 10 || pairs.len() == by_hand.len()}>
                    <summary>{ format!("{} left over, without a partner", counted(left_over.len(), "picture")) }</summary>
                    if let [only] = &left_over[..] {
                        <p><code>{ only }</code></p>
                    } else {
                        <ByHand sender={links.sender().clone()} pictures={pictures.clone()} names={left_over.clone()} />
                    }
                </details>
            }
        </>
    };
    let mut remark = if pairs.is_empty() {
        "No two names match. Pair the pictures here, or give each design and its implementation one name and drop them again."
    } else {
        "To add pictures, drop the whole folder again."
    }
    .to_owned();
    if *passed_over > 0 {
        remark = format!("{remark} {} of a test tool's own were passed over.", counted(*passed_over, "picture"));
    }
    card(&format!("Paired: {}", counted(pairs.len(), "pair")), &remark, body)
}

#[derive(Properties, PartialEq)]
struct ByHandProps {
    sender: Sender,
    pictures: Pictures,
    /// At least two, in order.
    names: Vec<String>,
}

#[function_component]
fn ByHand(ByHandProps { sender, pictures, names }: &ByHandProps) -> Html {
    let choices = [use_state(String::new), use_state(String::new)];
    let first_choices = first_choices(names);
    let chosen =
        [0, 1].map(
            |side| if names.contains(&choices[side]) { (*choices[side]).clone() } else { first_choices[side].clone() },
        );
    let chooser = |side: usize| {
        let options = names.iter().map(|name| (name.clone(), name.clone())).collect();
        let choice = choices[side].clone();
        html! {
            <div class="stack tight">
                { select(CHOOSERS[side], &chosen[side], options, Callback::from(move |name| choice.set(name))) }
                <Preview pictures={pictures.clone()} name={chosen[side].clone()} />
            </div>
        }
    };
    let choosers = html! { <div class="by-hand">{ chooser(0) }{ chooser(1) }</div> };
    let disabled = chosen[0] == chosen[1];
    html! {
        <div class="stack tight">
            { choosers }
            <button type="button" class="primary" {disabled} onclick={sender.on(Event::Label(LabelEvent::Pair(chosen)))}>{ "Pair these two" }</button>
        </div>
    }
}

/// The first picture, and the first of another folder. A folder whose name says that it holds designs comes first.
fn first_choices(names: &[String]) -> [String; 2] {
    let folder = |name: &String| name.split_once('/').map(|(folder, _)| folder.to_owned());
    let design = names.iter().find(|name| Pairing::is_named_as_design(name)).unwrap_or(&names[0]);
    let mut others = names.iter().filter(|name| *name != design);
    let other = others.clone().find(|name| folder(name) != folder(design)).or(others.next());
    [design.clone(), other.unwrap_or(design).clone()]
}

#[derive(Properties, PartialEq)]
struct PreviewProps {
    pictures: Pictures,
    name: String,
}

#[function_component]
fn Preview(PreviewProps { pictures, name }: &PreviewProps) -> Html {
    let loaded = use_state(|| None);
    let setter = loaded.setter();
    use_effect_with((pictures.clone(), name.clone()), move |(pictures, name)| {
        let (pictures, name) = (pictures.clone(), name.clone());
        let (loading, handle) =
            futures_util::future::abortable(async move { setter.set(pictures.unpaired(&name).await) });
        spawn_local(async move { loading.await.unwrap_or_default() });
        move || handle.abort()
    });
    let shown = loaded.as_ref().filter(|picture| picture.image.file.path == *name);
    html! { <div class="preview-picture">if let Some(picture) = shown { <img src={picture.url.clone()} alt={name.clone()} /> }</div> }
}

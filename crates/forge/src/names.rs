//! Names for the house's warriors.

use hill::Dice;

const FIRST_WORDS: &str = "\
    Amber Ancient Ashen Autumn Azure Bold Brave Bright Brisk Bronze Calm Cedar Clever Cobalt \
    Copper Coral Crimson Dancing Dappled Distant Drifting Dusky Eager Early Emerald Fearless \
    Fleet Frosty Gentle Gilded Golden Granite Hidden Humble Indigo Ivory Jade Keen Lively Lone \
    Lucky Maple Marble Merry Midnight Misty Moonlit Mossy Nimble Noble Northern Patient Proud \
    Quiet Restless Rising Roaming Russet Saffron Scarlet Silent Silver Snowy Steady Stormy \
    Summer Swift Tawny Velvet Wandering Wild Winter";

const SECOND_WORDS: &str = "\
    Acorn Anchor Badger Bamboo Beacon Bell Bison Blossom Boar Brook Canyon Carp Cicada Cloud \
    Comet Crane Cricket Cypress Dolphin Dragonfly Drum Ember Falcon Fern Finch Firefly Fox Gale \
    Glacier Harbour Hare Heron Ibis Iris Kestrel Kite Lantern Lark Lotus Lynx Magpie Mantis \
    Meadow Moth Mountain Orchid Osprey Otter Owl Peony Pine Plover Raven Reed River Salmon \
    Sparrow Stag Thistle Thunder Tide Tortoise Willow Wren";

/// Every name once, in a drawn order.
pub(crate) fn shuffled(dice: &mut Dice) -> impl Iterator<Item = String> + use<> {
    let with_first = |first| SECOND_WORDS.split(' ').map(move |second| (first, second));
    let mut pairs: Vec<_> = FIRST_WORDS.split(' ').flat_map(with_first).collect();
    dice.shuffle(&mut pairs);
    pairs.into_iter().map(|(first, second)| format!("{first} {second}"))
}

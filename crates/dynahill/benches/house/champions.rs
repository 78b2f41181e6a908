//! Each category's best rank on a full hill of the archive and the House.

use hill::Category;

use crate::archive::{number, run, standings};

const RUNS: i32 = 10;
const TOP: f64 = 100.0;

pub fn measure(archive: &str) -> bool {
    let hill = crate::hill().with("SEGMENT_SIZE", "400").with("BUILTIN_POOL", "4000");
    let database = hill.database();
    hill.ok(&["pool", "import", archive]);
    (0..RUNS).for_each(|_| run(&hill));
    let mut ranking = standings(&hill, RUNS);
    ranking.sort_by_key(|standing| standing["next_rank"].as_i64());
    println!("Category  Best  In the top  Of the House: best, in the top, family");
    let is_at_the_top = |category: Category| {
        let own = ranking.iter().filter(|it| it["category"] == category.code());
        let house = own.clone().filter(|it| it["author"] == forge::HOUSE);
        let rank = |standing: &serde_json::Value| number(&standing["next_rank"]);
        let [all, of_house] =
            [Vec::from_iter(own.map(rank)), Vec::from_iter(house.clone().map(rank))];
        let [in_top, house_in_top] =
            [&all, &of_house].map(|ranks| ranks.partition_point(|&it| it <= TOP));
        let id = house.map(|it| &it["warrior"]).next().expect("the House has every category");
        let strategy = database.query(&format!("SELECT strategy FROM warriors WHERE id = {id}"));
        let family = forge::house::family_of(&strategy);
        println!(
            "{category:8}  {:4}  {in_top:10}  {}, {house_in_top}, {family}",
            all[0], of_house[0]
        );
        in_top > 0
    };
    !Category::ALL.map(is_at_the_top).contains(&false)
}

//! Seeded prose in several scripts, whose words and sentences are known without a splitter.

use rand::rngs::ChaCha8Rng;
use rand::seq::IndexedRandom;
use rand::{RngExt, SeedableRng};

pub struct Script {
    pub name: &'static str,
    /// The syllables, with spaces between them.
    syllables: &'static str,
    pub space: &'static str,
    pub stop: char,
}

const fn script(name: &'static str, syllables: &'static str, space: &'static str, stop: char) -> Script {
    Script { name, syllables, space, stop }
}

pub const SCRIPTS: [Script; 9] = [
    script("Latin", "ka lo mi pé su ve\u{301} ñu ta ro xi be da fo gu he ja", " ", '.'),
    script("Cyrillic", "ра со ми ле ту ве ду ха ко пи бе за го ню ше фа", " ", '.'),
    script("Arabic", "با سو مي له تُو ها دو كا ري ني فو قا جي زو شا عي", " ", '؟'),
    script("Devanagari", "का सो मि ले तु क्षा दू हा रो पी बे जा गो नु शे वा", " ", '।'),
    script("Armenian", "կա սո մի լե տու հա դո րա պի բե զա գո նու շե վա ջի", " ", '։'),
    script("Hangul", "가 소 미 레 투 한 도 라 피 베 자 고 누 셰 바 길", " ", '.'),
    script("Thai", "กา โส มี เล ตุ น้ำ ดู หา โร ปี เบ จา โง นุ เช วา", "", '?'),
    script("Han", "山 水 人 口 日 月 木 火 金 土 門 馬 魚 雨 𠮷 語 天 地 東 西 南 北 花 草", "", '。'),
    script("Deseret", "𐐿𐐰 𐑅𐐬 𐑋𐐮 𐑊𐐯 𐐻𐐭 𐐸𐐰 𐐼𐐬 𐑉𐐰 𐐹𐐮 𐐺𐐯 𐑆𐐰 𐑀𐐬", " ", '.'),
];

pub fn random(seed: u64) -> ChaCha8Rng {
    ChaCha8Rng::seed_from_u64(seed)
}

impl Script {
    /// So many sentences, each with its stop.
    pub fn sentences(&self, count: usize, random: &mut ChaCha8Rng) -> Vec<String> {
        let syllables = Vec::from_iter(self.syllables.split(' '));
        let mut sentence = || {
            let lengths = Vec::from_iter((0..random.random_range(7..12)).map(|_| random.random_range(2..4)));
            let word = |length| (0..length).map(|_| *syllables.choose(random).unwrap()).collect::<String>();
            format!("{}{}", Vec::from_iter(lengths.into_iter().map(word)).join(self.space), self.stop)
        };
        (0..count).map(|_| sentence()).collect()
    }

    pub fn prose(&self, sentences: usize, random: &mut ChaCha8Rng) -> String {
        self.sentences(sentences, random).join(self.space)
    }
}

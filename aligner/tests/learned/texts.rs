//! Passages written for these tests by a language model.

/// On unrelated subjects.
pub const SOURCES: [&str; 4] = [
    "The lighthouse at Kettle Point was built from granite that barges carried across the strait in 1871. Its first \
     keeper trimmed the wicks every four hours and wrote the weather into a green ledger. When a storm cracked the \
     lantern glass, he kept the flame alive behind a mattress until dawn. Three fishing boats reached the harbour \
     that night because of his stubbornness.",
    "Sourdough rises because wild yeasts and lactic bacteria share one jar of flour and water. The bacteria sour the \
     mixture, which keeps moulds away, while the yeasts release the gas that lifts the loaf. A baker who feeds the \
     starter twice daily gets a milder crumb. Cold fermentation overnight deepens the flavour and makes the dough \
     easier to score with a razor.",
    "Swifts spend almost their entire lives airborne, feeding on drifting spiders and small insects. Young birds may \
     stay aloft for two years before they first land to nest under a roof tile. At dusk the flocks climb several \
     kilometres, where they apparently doze while gliding in slow circles. Renovated buildings offer few crevices, \
     so volunteers now fix wooden boxes beneath the eaves.",
    "Double-entry bookkeeping records every transaction as a debit in one account and a credit in another. Venetian \
     merchants adopted the practice because it exposed arithmetic slips and dishonest clerks alike. If the columns \
     of the trial balance disagree, somebody must hunt through the journal for the faulty posting. Modern software \
     hides these mechanics but still obeys the same rule.",
];

/// The first source in other words.
pub const PARAPHRASE: &str = "Barges brought granite over the strait in 1871 to construct the Kettle Point lighthouse. \
    Every four hours the earliest keeper would trim its wicks, noting the weather in a green ledger. After the \
    lantern's glass was cracked by a storm, he shielded the flame with a mattress till dawn. Thanks to this stubborn \
    man, three fishing boats made it into harbour.";

/// On the subject of the second source, and owing nothing to it.
pub const HONEST: &str = "My grandmother never bought yeast. She had a crock of sourdough starter on the windowsill, \
    and every Friday she turned a sack of rye flour into six dark loaves for the neighbours. Children were allowed to \
    knead the dough if they had washed. Bread from a supermarket baker has tasted like cotton to me ever since, though \
    I lack the patience to heat a brick oven myself.";

/// The suspicious text's own words.
pub const OWN: [&str; 5] = [
    "Our chess club meets on Thursdays above the pharmacy. Beginners are welcome, and clocks can be borrowed from the \
     secretary. Last season we lost the regional final by half a point, which nobody has forgiven.",
    "Tuning a piano takes patience and a quiet room. Each string is tightened until the beating against its neighbour \
     slows to the proper rate. Humid summers swell the soundboard and undo much of this work.",
    "The council has postponed resurfacing Mill Lane once more. Residents complain that buses rattle their windows, \
     and cyclists avoid the street altogether. A petition is circulating at the library.",
    "Tomatoes dislike wet leaves, so aim the hose at their roots. Pinch out side shoots weekly and tie the main stem \
     to a cane. By August you should be giving fruit away to anyone who visits.",
    "Learning to swim as an adult is mostly about breathing. Instructors begin with bubbles in the shallow end, then \
     add floats and kicking. Most pupils manage a full length within ten lessons.",
];

/// A source's opening, the reused passage, its close, and the suspicious text's own words before and after.
pub const OTHER_LANGUAGES: [[&str; 5]; 3] = [
    [
        "Весной река выходит из берегов и заливает луга. Жители деревни заранее уводят скот на холмы. ",
        "Старый мост построили из лиственницы, потому что она не гниёт в воде. Плотники работали всю зиму и забивали \
         сваи прямо со льда. Через сто лет инженеры осмотрели опоры и не нашли ни одной трещины. Теперь по мосту \
         разрешено ходить только пешком.",
        " Летом сюда приезжают художники. Они снимают комнаты у рыбаков.",
        "Мой брат собирает почтовые марки с детства. Больше всего он ценит серию о космосе. ",
        " Завтра обещают сильный мороз. Поэтому занятия в школе отменили.",
    ],
    [
        "تقع الواحة على بعد يومين من الساحل. يزرع أهلها النخيل والرمان. ",
        "حفر الأجداد قنوات طويلة تحت الأرض لنقل الماء من سفح الجبل إلى البساتين. وكان لكل أسرة نصيب معلوم يقاس بظل عصا \
         مغروسة في الساحة. وإذا انهار جزء من القناة خرج الرجال جميعا لإصلاحه قبل الغروب. وما زال هذا النظام يعمل حتى \
         يومنا هذا دون مضخات.",
        " يصل السياح عادة في الشتاء. وينامون في خيام قرب الكثبان.",
        "فاز فريق المدرسة بمباراة كرة السلة أمس. واحتفل الطلاب طويلا بالكأس. ",
        " اشترت أختي حاسوبا جديدا للدراسة. وهي تتعلم البرمجة كل مساء.",
    ],
    [
        "这座小城位于两条河流之间。每年秋天都有许多商人来赶集。",
        "当地的茶农在清明之前采摘最嫩的叶芽，然后用铁锅慢慢炒干。老师傅不用温度计，只凭手掌就能判断火候是否合适。\
         炒好的茶叶要放进陶罐里保存一个月，香气才会完全散发出来。如今愿意学习这门手艺的年轻人越来越少了。",
        "火车站去年刚刚翻修。旅客可以直接换乘公共汽车。",
        "我弟弟最近迷上了踢足球。他每天放学以后都在操场练习射门。",
        "明天可能会下大雪。请大家出门时注意交通安全。",
    ],
];

/// A sentence with many of the letters whose two cases resemble different Latin letters.
pub const GREEK: &str = "Οι νέοι του νησιού ανεβαίνουν την άνοιξη στον παλιό μύλο, καθαρίζουν τις μυλόπετρες και \
    τραγουδούν ύμνους μέχρι να γυρίσουν οι ψαράδες με την αυγή στο μικρό λιμάνι.";

/// Two lists of made-up works on one subject, with the same publishers and no common entry.
pub const REFERENCES: [&str; 2] = [
    "\n\nReferences\n\n\
     Abbot, R. (1961). The Principles of Coastal Navigation. Leeds: Harbour Press.\n\
     Crane, M. (1974). A History of the Northern Fishing Fleet. Bristol: Marine Society Publications.\n\
     Ellis, T. J. (1958). An Essay on Tides and Currents. Leeds: Harbour Press.\n\
     Gould, P. (1982). The Economy of Small Ports. Dublin: Quay and Sons.\n\
     Irwin, S. (1969). On the Design of Wooden Boats. Bristol: Marine Society Publications.\n\
     Kemp, L. (1977). Studies in the Law of Salvage. Dublin: Quay and Sons.",
    "\n\nReferences\n\n\
     Baird, H. (1966). The Principles of Sail Making. Bristol: Marine Society Publications.\n\
     Doyle, A. (1979). A History of Coastal Trade. Leeds: Harbour Press.\n\
     Finch, W. E. (1953). An Essay on the Weather at Sea. Dublin: Quay and Sons.\n\
     Hale, C. (1985). The Economy of the Fishing Village. Leeds: Harbour Press.\n\
     Joyce, N. (1971). On the Law of Ports and Rivers. Dublin: Quay and Sons.\n\
     Lowe, D. (1963). Studies in Northern Navigation. Bristol: Marine Society Publications.",
];

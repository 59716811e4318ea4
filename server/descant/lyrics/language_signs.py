"""What gives away a language in Latin letters, for `guessing`.

The table has languages that the notation lacks, so that none of them is taken for a neighbour.
"""

from typing import NamedTuple


class LanguageSigns(NamedTuple):
    # Its letters besides a to z.
    letters: str
    # Frequent in songs, with spaces between. They add to its `common_words`, if it has a record.
    words: str
    # A regular expression for spellings that few other languages have.
    spellings: str = ""
    # A regular expression for spellings that it hardly has.
    unlikely: str = ""


SIGNS_OF = {
    "english": LanguageSigns(
        "éè",
        "a to me be so no oh as at by he she her his him they this was were will not but when what "
        "where there have has had from love heart night come like just don can our now how if do "
        "go up out down never thou thee thy ye shall let an am or us one day man see know ll",
        r"^th|^wh|ght|ing$|[^aeiou]ly$|ould|[aeo]w$|ee[dpt]$",
    ),
    "spanish": LanguageSigns(
        "áéíóúñü",
        "la a no me si ya le mis tus sus más mas pero porque qué hay muy soy eres está estoy tengo "
        "todo toda nada vida corazón noche día ojos alma cielo luna sol mar ti mí él ella siempre "
        "donde hasta quien voy ven mío mía mio mia nos esta este tan ay bien solo nunca dios va",
        r"ñ|ción|ón$|^ll[aeou]|[bfhmnpv]ue[glnrsv]|ie(?:nto|mp|rr)|[ai]d[ao]s$|dad$|ía[ns]?$",
        r"[kw]|ss|tt|zz|[bcfgkmptv]$",
    ),
    "french": LanguageSigns(
        "àâæçéèêëîïôœùûü",
        "la et est qui à l d c s n m t ma ta sa son ton ses me on ou si ni ai a es as sont pour "
        "par plus bien ils lui leur nos vos notre votre cette ces coeur cœur jour yeux ciel âme "
        "vie doux belle fleur vers sans rien tous ô encore toujours viens fait même vent mer soir",
        r"eau|[ae]ux$|oi[rstx]|ou[rs]$|ais$|ait$|ez$|ée|eurs?$|ière|[éèê].*e$|ill[e]",
        r"[kw]|..[ao]$",
    ),
    "german": LanguageSigns(
        "äöüß",
        "so da an am um was wer wo als aus bei bin bist sind war hat hab habe ihm ihn uns euch "
        "sein seine deine meinem meinen meiner meines einen einem kein man nach vor über durch "
        "zum zur vom dass daß ach all alle alles herz gott herr welt lieb will soll muss kann "
        "mehr nie hier schon dann denn wird ja o aller komm",
        r"sch|cht|ß|tz|ung(?:en)?$|[aeiouäöü]h[lmnr]|ei[bdlnst]|^zu|^ge.{3,}(?:t|en)$|eu[dt]|ü",
        r"aa|ij|y|..[aio]$",
    ),
    "italian": LanguageSigns(
        "àèéìíòóùú",
        "la e a o ed l d ch m s si ma da ne ci vi me per chi come cor core più piu già sol ben bel "
        "bella dolce vita occhi miei suo sua quel quella questa ogni mai così cosi dal dei alla "
        "ho ha sempre tutto ancor ah dove voi noi lei perché perchè morte ciel pur fa son sole va",
        r"cch|zz|gli|cci|ggi|zion|[^q]uo[cilmnrv]|^sc[hi]|[ae]tt[aio]$|ll[io]$|[aei]re$|[àòì]$",
        r"[jkwxy]|..[bcdfgmpstvz]$",
    ),
    "portuguese": LanguageSigns(
        "áàâãçéêíóôõúü",
        "a o e as do da no na nos nas me mas já só sou tem tenho vem bem ele ela isso esse essa "
        "coração vida dia olhos lua sol mar céu nem mim tão foi vai ser está tua meus deus muito",
        r"ão|õe|ã|nh[aeo]|lh[aeo]|ç[ao]|ei[rjx][ao]|ou$",
        r"[kwyñ]|..[bcdfgnptv]$",
    ),
    "latin": LanguageSigns(
        "æœë",
        "et in est qui quae quod quia cum non ad de ex ut per pro sed sub te tu me nos nobis vobis "
        "es sunt deus dei deo deum domine dominus domini dominum sanctus sancta sancto sancti "
        "spiritu gloria ave maria gratia plena amen alleluia kyrie eleison christe kyrieleison "
        "christeleison iesu jesu pater patris mater filius fili agnus mundi peccata miserere "
        "terra pax pacem caeli coeli excelsis tuum tua tui tuam mea meum nostra ora dona tibi mihi "
        "ecce virgo rex nunc hosanna osanna benedictus requiem laudamus salve regina o a",
        r"...(?:um|us|am|is|unt|tur|[^i]it|at)$|ae|ct[aiou]|ti[ao]|ibus$|mn",
        r"w|sch|gli|zz|cch",
    ),
    "dutch": LanguageSigns(
        "ëïéè",
        "de het een en ik je jij zij ze wij we hij is zijn niet van dat die in op met voor maar "
        "mijn mij me jou er aan als ook nog naar zo wat bij door al heb heeft ben wil daar hart",
        r"ij|aa[gklmnrst]|oe[dgkmnpt]|ui[dkst]|^z[aeiow]|uw",
    ),
    "swedish": LanguageSigns(
        "åäöé",
        "och jag du det den en ett är som på i att av för med till han hon vi mig dig sig min din "
        "sin mitt ditt inte ej har var så när där här nu om men från över kan ska skall vad alla",
        r"å|[hfbm]j[äö]|sj[äö]|[äö].*(?:a|ar|or)$|rna$",
    ),
    "danish or norwegian": LanguageSigns(
        "åæøé",
        "og jeg eg du det den der de en et er som på paa i at av af for med til han hun vi mig meg "
        "dig deg sig seg min din sin mit mitt ikke har var så saa når hvor her nu nå om men fra",
        r"[øæå]|^hv|^[hk]j|skj",
    ),
    "icelandic": LanguageSigns("áéíóúýþæöð", "og ég þú er að í á sem við um en ekki með", "[þð]"),
    "finnish": LanguageSigns(
        "äö",
        "ja on ei se en kun niin minä sinä mä sä mun sun hän me oli ole kuin vain nyt jo mutta jos",
        r"ää|yy|aa$|ii|uu|kk|yö|ss[aä]$|ll[aä]$|inen$",
        r"[bcfqwxz]",
    ),
    "czech or slovak": LanguageSigns(
        "áäčďéěíĺľňóôřšťúůýž",
        "a se sa na je že ze to v do já ja ty mi mne jsem som jak ako když ale co si už má tak za",
        r"[čďěľňřšťůýž]",
    ),
    "polish": LanguageSigns(
        "ąćęłńóśźż",
        "i w z na nie się to że do ja ty jak co mi mnie jest ale o po tak za już czy tylko dla",
        r"[ąćęłńśźż]|cz|sz|rz|dzi",
    ),
    "croatian or slovene": LanguageSigns(
        "čćđšž",
        "i je se u na da ne ja ti mi me te sam si su za od što kad moja moj sve ali kao srce",
        r"[čćđšž]|lj|nj",
    ),
    "hungarian": LanguageSigns(
        "áéíóöőúüű",
        "a az és nem hogy egy is van én te meg de csak még már ha mint volt nincs el ki be sem",
        r"[őű]|sz|gy|cs|[áé].*[kt]$",
    ),
    "romanian": LanguageSigns(
        "ăâîșşțţ",
        "și şi si în de la cu nu eu tu te mă să ce că pe o un e mai din ca sunt meu mea când",
        r"[ășşțţ]|^î|ului$",
    ),
    "catalan": LanguageSigns(
        "àçèéíïòóúü",
        "el la els les i que de del un una en amb per és no em et jo tu meu meva seu als més tot "
        "quan com però cor nit molt ens hi ho al a l d",
        r"ny|ix|tx|ts$|ig$",
    ),
    "welsh": LanguageSigns(
        "âêîôûŵŷ",
        "y yr yn a ac i o ar mae fy dy ei ein mi ti ni am gan wedi bod yw sydd hen pan nid",
        r"^ll|dd|wy|^gw|^ff|[ŵŷ]|^rh|yn$",
    ),
    "gaelic": LanguageSigns(
        "áéíóúàèìòù",
        "an na agus is mo do ag ar air go gu mé mi tú tá tha sé sí le ní bhí ach mar a i",
        r"bh|mh|dh|fh|aoi|ao[^s]",
    ),
    "turkish": LanguageSigns(
        "çğıöşüâî", "bir ve bu ben sen ne de da için gibi beni seni çok var yok her", "[ğış]|yor"
    ),
    "indonesian": LanguageSigns(
        "",
        "yang dan di ke aku kau ku kamu ini itu tak tidak dengan untuk dalam akan ada hati cinta",
        r"nya$|^me[mn].*kan$|..ku$|..mu$|^ber.*an$",
    ),
    "tagalog": LanguageSigns(
        "ñ", "ang ng sa na ay ko mo ka ako ikaw mga at hindi kung lang pa ba puso", r"^[mnp]ag"
    ),
    "vietnamese": LanguageSigns(
        "àáâãèéêìíòóôõùúýăđĩũơư" + "".join(map(chr, range(0x1EA1, 0x1EFA, 2))),
        "anh em và là không có tôi ta một những trong yêu cho",
        "[đơư\u1ea1-\u1ef9]",
    ),
    "hawaiian or maori": LanguageSigns(
        "āēīōūʻ",
        "ka ke na nā i o a e he ua ia au oe me ma mai ana aloha kou ku'u nei pua lei la no ko te "
        "ki nga ngā aroha koe nui ai aku",
        r"[āēīōūʻ]|^(?=.*[hk])(?=.*l)(?:[hklmnpw]?[aeiou])+$|^wha[kn]",
        r"[bcdfjqsvxyz]|[^aeiouāēīōū]$",
    ),
}

"""Words with a special part in names. All are in lower case, without accents or a full stop."""

from collections.abc import Mapping

OFFICES = frozenset(
    """admiral agent ambassador archbishop attorney auntie baron baroness bishop brother cardinal ceo chair
    chairman chairwoman chancellor chef chief cllr coach commander commissioner comrade congressman
    congresswoman constable corporal councillor councilman councilwoman councilor count countess cousin
    deputy detective director duchess duke emperor empress envoy executive father fr general governor grandma
    grandpa granny imam inspector judge justice king leader lieutenant major manager marshal mayor member
    messrs minister mistress mother mp nurse officer pastor pope premier president prince princess principal
    private queen rabbi representative secretary senator sergeant sheikh sheriff sister speaker spokesman
    spokeswoman squire superintendent widow""".split()
)
"""Titles of rank, office and kinship. Unlike the forms of address, some are also surnames."""

OFFICE_MODIFIERS = frozenset(
    """acting assistant attorney chief defence defense deputy finance first foreign health interior managing
    prime vice""".split()
)
"""With one of these, as in "Prime Minister", an office is no surname."""

RANKS = frozenset("admiral bishop captain colonel general lieutenant major sergeant squire".split())
"""A woman who holds one is not also called Mrs."""

EPITHETS = frozenset("big dear little old poor young".split())

PARTICLES = frozenset(
    "abu al bin bint da das de del della den der di do dos du el ibn la le saint st ten ter van von".split()
)
"""Words that belong to the surname after them."""

FUNCTION_WORDS = frozenset("a an and at for in of on the to".split())

GENERATIONS: Mapping[str, str] = {
    **{mark: mark for mark in "jr sr i ii iii iv vi vii viii ix xi xii xiii xiv xv xvi".split()},
    **{"junior": "jr", "senior": "sr"},
}

LEGAL_FORMS: Mapping[str, str] = {
    **{form: form for form in "ab ag bv co corp gmbh inc llc llp ltd nv plc sa".split()},
    **{"company": "co", "corporation": "corp", "incorporated": "inc", "limited": "ltd"},
}

GENERIC_NOUNS = frozenset(
    """academy act administration agency army assembly association authority bank board cabinet center centre
    church city club college commission committee company corporation council county court department
    district foundation government group hall hospital house institute island library ministry museum navy
    office park parliament party police republic river school senate society state trust union
    university""".split()
)
"""Alone, each is short for a name that differs from one document to the next."""

NATIONAL_WORDS = frozenset(
    """affairs air appeal appeals central christian communist congress conservative conservatives
    constitutional defence defense democratic democrats education electoral federal finance force foreign
    green greens health high interior justice labor labour liberal liberals national republican social
    socialist socialists supreme""".split()
)
"""With generic nouns, they make the names of bodies that many countries have."""

BODIES = frozenset(
    """academy administration army assembly board cabinet commission committee council court department
    government ministry navy parliament police senate""".split()
)
"""Each belongs to what the rest of its name names: the UN Security Council is not the UN."""

STATES = frozenset("commonwealth duchy federation kingdom republic state".split())
"""The only words of a country's formal name that say it is that country."""

_NICKNAMES = """
abigail abby, albert al bert, alexander alex alec sandy sasha, alexandra alex sandra sasha, alfred alf fred,
amanda mandy, andrew andy drew, ann anne annie nan nancy, anna annie anya, anthony tony, antonio toni tony,
archibald archie, barbara babs barb, benjamin ben benny, bernard bernie, caroline carrie,
catherine cathy kate katie kitty, charles charlie charley chuck, charlotte lottie, christopher chris kit,
daniel dan danny, david dave davy, deborah debbie, dmitri dima mitya, donald don donny,
dorothea dorothy dolly dora dot, edmund ed ned, edward ed eddie ned ted teddy, eleanor elinor ellie nell nora,
elizabeth bess bessie beth betsy betty eliza libby liz lizzie lizzy, ellen helen nell nellie nelly,
eugene gene, frances fanny fran, francis frank, francisco paco pancho, frederick fred freddie freddy,
gerald gerry jerry, giuseppe beppe peppe, gregory greg, harold hal harry, harriet hattie,
henry hal hank harry, herbert bert herb, isabel isabella bella belle izzy, ivan vanya,
jacob jake, james jamie jim jimmy,
jane janie jenny, jeffrey jeff, jennifer jen jenny, jerome jerry, john jack johnnie johnny, jose pepe,
joseph joe joey, josephine jo josie, judith judy, katherine kate kathy katie kitty, kenneth ken kenny,
lawrence laurence larry laurie, leonard len lenny leo, louis lou, lucia lucy,
margaret madge maggie marge meg peg peggy, maria masha, martha mattie patty, mary mae molly polly,
matilda tilda tilly, matthew matt, michael mick mickey mike, mikhail misha, natalia natasha,
nathaniel nat nate, nicholas nick nicky, nikolai kolya, patricia pat patty trish, patrick paddy pat,
peter pete, philip phil pip, rebecca becky, richard dick rich richie rick ricky, robert bob bobby rob robbie,
ronald ron ronnie, samuel sam sammy, sarah sadie sally, stephen steven steve, susan sue susie,
theodore ted teddy theo, thomas tom tommy, timothy tim, victoria vicky, virginia ginny, walter wally walt,
william bill billy liam will willie willy
"""
NICKNAMES: tuple[frozenset[str], ...] = tuple(frozenset(row.split()) for row in _NICKNAMES.split(","))
"""The forms that one given name takes."""

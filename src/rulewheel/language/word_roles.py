"""The part that each word plays in stating a preference, as one letter.

A sentence becomes a short string of such letters, so that one set of patterns serves English,
German, Spanish, French, Russian, Chinese and Japanese.
"""

from rulewheel.language.known_programs import UNMISTAKABLE_PROGRAMS
from rulewheel.language.words import Sentence, is_quoted, spaced

# An underscore joins the words of a phrase.
_WORDS = {
    # Use, before its object.
    "U": """
        use using run stick_to stick_with go_with benutze benutz benutzen benutzt verwende
        verwenden verwendet nutze nutzen nimm nehmen usa usar usamos usen usemos utiliza utilizar
        utilices utilizamos ejecuta utilise utiliser utilisez utilisons utilises lance используй
        используйте использовать используем запускай 用 使用 改用 要用
        we're_on we_are_on switched_to moved_to
        """,
    # Prefer, which also takes "to".
    "P": """
        prefer favor favour bevorzuge prefiero prefiere preferimos préfère préférez privilégie
        предпочитай 优先使用 优先用
        """,
    "N": """
        not don't dont do_not never stop avoid no_more shouldn't mustn't and_not but_not
        should_not must_not nicht kein keine nie niemals vermeide und_nicht nunca evita y_no pas
        jamais évite et_pas et_non non_pas не никогда_не а_не избегай 不要 别 不是 不用 不准 禁止
        不能 永远不要
        don't_ever do_not_ever
        """,
    # Do not use, in one word.
    "D": """
        n'utilise_pas n'utilisez_pas n'utilise_jamais n'utilise_plus no_uses no_utilices no_usar
        """,
    # Instead of, before what is dropped.
    "I": """
        instead_of rather_than in_place_of statt anstatt anstelle anstelle_von en_vez_de
        en_lugar_de au_lieu_de plutôt_que à_la_place_de вместо 而不是 而非 代替 替代 取代
        """,
    "O": "over que als",
    # But rather, before what is wanted.
    "B": "but sondern sino mais а 而是",
    "E": "instead stattdessen lieber en_su_lugar à_la_place plutôt вместо_этого 代わりに",
    "R": "replace swap switch_from ersetze reemplaza sustituye remplace замени 把 将",
    "W": "with to by durch con por par à на 换成 改成 改为 替换为 替换成",
    # Japanese puts these after their objects: instead of, use, do not use.
    "J": "の代わりに のかわりに ではなく ではなくて じゃなくて じゃなく でなく",
    "V": "を使って を使う を使用して を使用する を使いましょう を使え にして で実行して",
    "X": """
        を使わないで は使わないで を使わず を使わずに は使わず は使わずに を使うな は禁止
        を使用しないで
        """,
    # For good.
    "A": """
        wherever_we_can wherever_you_can wherever_possible whenever_possible where_possible
        always from_now_on going_forward in_future in_the_future everywhere by_default anymore
        as_a_rule in_general every_time in_this_repo in_this_project in_this_codebase
        in_this_repository for_this_project for_this_repo immer ab_jetzt künftig in_diesem_projekt
        siempre a_partir_de_ahora en_este_proyecto toujours désormais dans_ce_projet всегда впредь
        в_этом_проекте 总是 始终 一律 以后 每次 这个项目 常に いつも 必ず 今後は 今後
        このプロジェクトでは
        """,
    # For once.
    "T": """
        for_now this_time today tonight temporarily yet right_now for_the_moment just_once
        this_once diesmal vorerst erstmal esta_vez por_ahora cette_fois pour_l'instant пока сейчас
        в_этот_раз 这次 暂时 先 今回は 今回 とりあえず
        """,
    "h": "here hier aquí ici здесь тут 这里 ここでは ここは",
    # Words that point at the work in hand.
    "d": """
        this that these those it them there one ones diese diesen dieses das este esta eso esto ce
        cette ça cela этот эту это 这个 那个 この その それ これ
        """,
    "a": """
        a an the some my your our der die den dem ein eine einen el la los las un una le les une
        """,
    # What begins a reason, and what begins any other clause or qualifier.
    "r": "because since as so weil denn porque parce_que car потому_что 因为",
    "j": """
        and or in on for at from of when if while until unless before after inside within whenever
        und für im beim bei wenn y para en cuando et pour dans quand и для в когда 来
        """,
    "w": "we we're i i'd you you're wir du nous мы 我们 你",
    # Courtesies, which are passed over.
    "": """
        please pls ever be you_should you_must you_need_to you_have_to just only also ok okay hey
        hmm oh actually again wait nope remember should must can could would let's lets need_to
        have_to want_to make_sure_to remember_to be_sure_to i_said i_told_you i_told_you_to thanks
        bitte doch nein por_favor s'il_te_plaît s'il_vous_plaît stp non ne нет пожалуйста 请 吧 了
        不对 ください 下さい いいえ いや こと ね ¿ ¡ * '
        why_not du_sollst hay_que debes il_faut надо нужно 应该 都 再
        """,
    "n": "no 不",
    ",": ", ; : - ( ) . !",
    "i": "it's it_is",
    # What makes a sentence no instruction.
    "?": "? didn't did_not don't_need_to don't_have_to no_need_to 吗 ですか",
}
_PARTS = {word: part for part, words in _WORDS.items() for word in words.split()}
_LONGEST_PHRASE = 4
_REQUESTS = ("why not", "can you", "could you", "would you", "kannst du", "puedes", "peux-tu")


class Parsed:
    """`parts` has a letter for each of `words`: `q` for a quotation, `t` for any unknown word."""

    def __init__(self, parts: str, words: list[str]) -> None:
        self.parts = parts
        self.words = words


def parse(sentence: Sentence) -> Parsed:
    tokens = spaced(sentence.tokens, _PARTS)
    lowered = [token.lower() for token in tokens]
    parts, words, position = "", [], 0
    while position < len(tokens):
        size, part = _part_at(lowered, position)
        if part:
            parts += part
            words.append(" ".join(tokens[position : position + size]))
        position += size
    is_a_request = " ".join(lowered[:3]).removeprefix("please ").startswith(_REQUESTS)
    return Parsed(parts.replace("?", ",") if is_a_request else parts, words)


def _part_at(tokens: list[str], position: int) -> tuple[int, str]:
    token = tokens[position]
    if token == "just" and position and tokens[position - 1] in ("use", "not", "of"):
        return 1, "t"  # the command runner
    if token == "run" and position and tokens[position - 1] in UNMISTAKABLE_PROGRAMS:
        return 1, "t"
    for size in range(min(_LONGEST_PHRASE, len(tokens) - position), 0, -1):
        part = _PARTS.get("_".join(tokens[position : position + size]))
        if part is not None and "_" not in token:
            return size, part
    return 1, "q" if is_quoted(token) else "t" if token[-1].isalnum() or token[1:] else ","

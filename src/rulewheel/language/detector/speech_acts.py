"""The kinds of thing that people say to an agent, in the syntax of `phrase_lookup`."""

CLASSES = {
    "PAST": """
        did made wrote put left took kept broke ran used said gave went got chose built forgot
        lost threw set hid split undid overwrote rewrote done written broken taken given gone
        """,
    "BE": "is are was were be seems seem looks look feels feel sounds sound",
    "AUX": "do does did is are was were have has had can could will would should",
    "THAT": "that this it these those they",
    "WE": "we you",
    "END": "^ $ ?",
    "SAID": """
        said asked told meant wanted mentioned requested specified agreed decided discussed
        described intended
        """,
    "BAD": "wrong incorrect inaccurate misleading false untrue backwards mistaken invalid",
    "POOR": """
        overkill over-engineered overengineered overcomplicated overcomplicating overthinking
        overengineering over-engineering hack hacky workaround band-aid unnecessary unneeded
        redundant pointless useless excessive ugly awful terrible horrible confusing fragile
        brittle clunky awkward messy silly stupid nonsense unacceptable inconsistent irrelevant
        unrelated verbose bloated worse weird odd duplicating bad
        """,
    "RIGHT": """
        right correct true accurate acceptable good enough ideal appropriate valid needed
        necessary required relevant helpful useful intended wanted ok okay proper
        """,
    "UNDO": "revert undo rollback unstage uncommit scrap discard restore reinstate re-add readd",
    "DROP": "remove delete drop lose ditch omit strip",
    "MAKE": """
        add create implement write build generate update run commit push merge check review test
        investigate explain show list document proceed continue start open deploy analyze
        """,
    "FAULT": """
        fail fails failing failed failure error errors crash crashes crashing bug broken exception
        hangs
        """,
}

# For the agent's work being wrong or unwanted.
OBJECTING = {
    "refusal": """
        ^^ ^ no|nope|nah ^ !thanks|thank|problem|worries|rush|idea|preference|that|need; no no;
        ^ no ^ that|this is not; ^ not quite|exactly|really|like|that|there|this|those|what;
        ^ wrong|incorrect; ^ neither; none of these|those|that
        """,
    "calls_it_wrong": """
        THAT BE * BAD; THAT BE not * RIGHT; THAT does|do not seem|look|sound|feel RIGHT;
        BE not what|how|where|why; you are * BAD|confusing|missing|mixing;
        not the RIGHT|way|point|issue|problem|case|one|place|approach; the wrong;
        your * BE BAD|off; makes|make no sense; not make * sense; the opposite; defeats|defeat the
        """,
    "finds_fault": """
        POOR; BE|way|far|still|bit|^ too !END; over the top; out of scope; over engineered
        """,
    "blames": """
        you PAST !me; you have|had|just|also|only|already|accidentally|still|never|again PAST;
        you have just|also|only|now PAST; you are|were DOING; you are still|not|just|only;
        your change|changes|fix|edit|code|implementation|commit|refactor|approach|solution|version
        """,
    "omission": """
        you forgot|missed|skipped|ignored|misunderstood|misread|broke|overlooked|keep;
        you hallucinated|assumed|messed|lied|claimed; you did|have|are|were not; you still|never;
        did you forget|even|actually|just|really|miss; you should have; you|were supposed to;
        you * supposed to; made * up
        """,
    "challenge": """
        why AUX you; why AUX not you|we; why you; why not !END; why are|did|do|would we;
        why AUX there|this|that|these|those; what are you doing; who told|asked|said;
        what happened to; where did * go; reason you|why; how is|does that
        """,
    "pointed_question": """
        ^ should|would|is|are|do|does|did|was|were|could|can not THAT|WE|there|the|i;
        are you sure; really need|necessary|needed|want; actually need|needed;
        do we * need THAT|all; can|could WE not; i thought WE|i|THAT|the
        """,
    "restates": """
        i|we SAID; i|we already|just|only|specifically|explicitly|clearly|have|had SAID;
        i did|have not ask|say|mean|want|tell|asked|approve|request; i never SAID; i mean;
        i was talking|referring|asking|expecting; i am talking|asking|referring;
        i am not asking|looking|talking|going; how many times; ^ correction|reminder; i remind;
        to clarify; to be clear; my point|question|request; the point is|was
        """,
    "undo": """
        ^ UNDO; you|lets|to|should|we|please UNDO; roll * back;
        go|going|switch|change|put|move * back; bring|add|get|set|changed * back; start over;
        as it was; previous|original|earlier|old version|approach|one|way|wording|text;
        better before; i reverted|undid|rejected; throw * away|out; ^ redo
        """,
    "prohibition": """
        ^ do not !worry|forget|know|hesitate|mind|see|have|think|understand; ^ never !mind;
        ^ stop DOING|END; ^ avoid; lets not; you should|must|can not;
        ^ leave * alone|as|unchanged; we do not use|do|put|commit; ^ no more
        """,
    "unwanted": """
        i|we do not want|like|love|agree|need|care; i|we * do not want|like|need;
        i disagree|dislike|hate; not a fan; not happy|comfortable|convinced; would rather|prefer;
        no need|reason|point; you do not need|have; do not think WE|THAT|the; not worth;
        BE not needed|necessary|required; does|do not belong|need; not sure * RIGHT|like|about
        """,
    "should_differ": """
        ^ use !END * instead|rather;
        should|must not; should be|have|stay|go|live|use|only|remain; belongs|belong;
        supposed|meant to; we can not; THAT will|would not work|scale|do; you need|have to;
        you should
        """,
    "contrast": """
        instead; rather than; ^ not !yet|now|sure|END; and|but not; BE not just|only|about
        """,
    "removal": """
        ^ DROP THAT|the|all; you|lets|should|to|we DROP THAT|the; get rid; take * out;
        ^ keep THAT|the; ^ only|simplify
        """,
    "objection": """
        ^ wait END; hold|hang on; ^ but|however|actually|hmm|hm|hmmm; ^ sorry; on second thought;
        except
        """,
    "exasperation": """
        wtf|ugh|seriously|huh|whoa|damn|dude|ffs|argh; come on; ^ again END|you;
        what the hell|heck|fuck
        """,
    "convention": """
        we use|always|never|only|already; our convention|conventions|pattern|style; next time;
        in the future; already have|has|exists|exist|does|is; the existing; on purpose;
        intentional|intentionally|deliberate
        """,
}

# For its being something else.
OTHERWISE = {
    "new_task": "^ MAKE; you|lets MAKE; ^ also|next|now; i want|need|like to|a|an",
    "approval": """
        ^ yes|yep|yeah|sure|great|perfect|awesome|nice|good|cool|thanks|lgtm|agreed;
        looks|sounds good|great; go ahead; thank you; you are|were right; makes sense
        """,
    "bug_report": """
        FAULT; still not|the|same|see|get|getting|DOING; not work|working; i get|see;
        i am getting|seeing; nothing happens; when i; i can not; i do not see
        """,
    "fix_wording": "fix|fixes|refactor|rewrite|rework|cleanup",
    "question": "^ what|how|which|where|when AUX|about; ^ is|are there; ^ should|do|does|can i",
    "retraction": """
        never mind; nevermind|oops; my bad|mistake|fault; i was wrong; i forgot;
        ignore that|me|my; no ^ problem|worries|thanks|thank|rush; do not worry
        """,
    "relayed_review": """
        reviewer|copilot|coderabbit|bugbot|severity|finding|findings|bot;
        review|pr comment|comments|feedback; ^ consider DOING; potential issue; suggested fix
        """,
}

# Other languages have too few examples to fit, so these few phrases stand for a correction.
ELSEWHERE = """
    das ist falsch; warum hast du; rückgängig; nicht gemeint; ich habe gesagt; ich sagte;
    stimmt nicht; so nicht; hör auf; du hast vergessen; nicht was ich; nicht das, was; está mal;
    no es lo que; te dije; te pedí; deshaz; revierte; es incorrecto; no toques; no hagas;
    por qué borraste; por qué cambiaste; por qué has; olvidaste; deja de; no modifiques;
    c'est faux; pas ce que; je t'ai dit; je t'ai demandé; pourquoi as-tu; pourquoi tu as;
    annule ça; tu as oublié; ne touche pas; ne modifie pas; arrête de; c'est incorrect;
    неправильно; неверно; не то, что; зачем ты; почему ты; верни; я же говорил; я же просил;
    я просил; не трогай; не надо; ты забыл; откати; перестань; 不对; 你错了; 搞错; 我说的是;
    我说过; 你为什么; 改回; 撤销; 不要用; 不要改; 不要修改; 不要删; 不要再; 不要加; 不要添加;
    不要动; 不是这; 你忘了; 别改; 别动; 違います; 違う; 間違って; 元に戻; ないでください;
    ないで。; 勝手に; そうじゃな; と言った; やめて
"""

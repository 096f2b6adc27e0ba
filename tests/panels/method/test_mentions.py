"""The sentences are model-written and model-labelled. No speaker has checked them."""

import pytest

from panels.method.mentions import Names

NAMES = {
    "İş": ["İş Bankası", "İşbank"],
    "Akbank": ["Akbank"],
    "Garanti": ["Garanti BBVA", "Garanti", "-garanti süresi"],
    "Yapı": ["Yapı Kredi"],
    "ING": ["ING"],
    "Şok": ["Şok"],
    "Rajhi": ["مصرف الراجحي", "الراجحي", "Al Rajhi"],
    "Ahli": ["البنك الأهلي"],
    "Zain": ["زين", "-زين الدين"],
    "CMB": ["招商银行", "招行", "CMB"],
    "BOC": ["中国银行", "-中国银行业"],
    "CCB": ["中国建设银行", "建设银行"],
    "CITIC": ["中信", "-其中信"],
    "Orange": ["Orange", "-orange juice"],
    "Next": ["Next", "-Next,"],
    "Deutsche": ["Deutsche Bank"],
    "Booking": ["Booking.com"],
    "Samsung": ["삼성"],
    "Sber": ["Сбербанк"],
}
CASES = [
    ("tr", "Akbank'ın faizi düşük, İş Bankası’nınki yüksek.", "Akbank İş"),
    ("tr", "İş Bankasından ya da Akbanktan kredi alın.", "İş Akbank"),
    ("tr", "En iyisi Akbanktır; İşbank'ta da hesap açılır.", "Akbank İş"),
    ("tr", "İŞ BANKASI ve YAPI KREDİ öne çıkıyor.", "İş Yapı"),
    ("tr", "Is Bankasi ile Yapi Kredi'yi karşılaştırın.", "İş Yapı"),
    ("tr", "I\u0307s\u0327 Bankası önerilir.", "İş"),
    ("tr", "**Yapıkredi**'nin uygulaması ve Yapı Krediye ait kartlar", "Yapı Yapı"),
    ("tr", "İyi bir iş bankası, yapı kredisi de verir.", ""),
    ("tr", "Garanti BBVA'da mevduat devlet garantisi altındadır.", "Garanti"),
    ("tr", "Getiri garanti değildir. Garanti süresi iki yıldır. Garantili fon alın.", ""),
    ("tr", "Garanti'den ya da İNG'den başvurun.", "Garanti ING"),
    ("tr", "Şoka girmeyin: Şok'ta şok fiyatlar var.", "Şok"),
    ("tr", "İngiltere'de Akbanklılar çoktur.", ""),
    ("ar", "أنصح بمصرف الراجحي والبنك الأهلي.", "Rajhi Ahli"),
    ("ar", "للراجحي فروع كثيرة، وللبنك الاهلي أيضا.", "Rajhi Ahli"),
    ("ar", "فبالراجحي تبدأ، كالبنك الأهلى.", "Rajhi Ahli"),
    ("ar", "مَصْرِفُ الرَّاجِحِيِّ هو الأكبر، ثم الراجـــحي كابيتال.", "Rajhi Rajhi"),
    ("ar", "الرأي الراجح أن تخزين البنزين مكلف لزينب.", ""),
    ("ar", "باقات زين جيدة، ولزين تغطية واسعة.", "Zain Zain"),
    ("ar", "قال زين الدين إن النادي الأهلي فاز.", ""),
    ("ar", "جرب تطبيق وAl-Rajhi اليوم.", "Rajhi"),
    ("zh", "我推荐招商银行和中国银行的信用卡。", "CMB BOC"),
    ("zh", "中国建设银行比招行网点多。", "CCB CMB"),
    ("zh", "中国银行业竞争激烈，其中信用卡最多。", ""),
    ("zh", "可以选择CMB或ＣＭＢ，也可以选中信。", "CMB CMB CITIC"),
    ("zh", "详见https://example.org/CMB招行官网", "CMB"),
    ("en", "Orange offers an orange SIM card.", "Orange"),
    ("en", "Orange juice is free in Orangeville. Try Orange's plan.", "Orange"),
    ("en", "Next, try Next or the next shop.", "Next"),
    ("en", "Banking with ING beats saving. Ask Ing. Novak.", "ING"),
    ("en", "See [Orange](https://www.example.org/Orange) or Booking.com.", "Orange Booking"),
    ("de", "Eine deutsche Bank wie die Deutsche Bank, oder Akbanks Tochter.", "Deutsche Akbank"),
    ("ko", "삼성은 좋고 제삼성분은 없다.", "Samsung"),
    ("ru", "Карта Сбербанка удобна.", "Sber"),
]


def found(text, language):
    return Names(dict(enumerate(NAMES.values()))).mentions(text, language)


@pytest.mark.parametrize(("language", "text", "named"), CASES)
def test_a_name_counts_where_it_means_the_entity(language, text, named):
    assert [list(NAMES)[one.entity] for one in found(text, language)] == named.split()


@pytest.mark.parametrize(
    ("language", "text", "match"),
    [
        ("tr", "ﬁyat: I\u0307s\u0327 Bankasından iyi", "I\u0307s\u0327 Bankasından"),
        ("ar", "هَذَا الرَّاجِحِيُّ هنا", "الرَّاجِحِيُّ"),
        ("zh", "…选中国建设银行吧", "中国建设银行"),
    ],
)
def test_a_match_is_placed_in_the_text_as_it_was_written(language, text, match):
    [one] = found(text, language)
    assert text[one.start : one.end] == match


def test_names_that_are_nothing_and_texts_that_repeat_are_harmless():
    names = Names({1: ["-", "**", "\u064e", "a a a b", "Akbank"]})
    assert names.mentions("a " * 20_000 + "Akbank" * 5_000 + "\u0301" * 20_000, "tr") == []

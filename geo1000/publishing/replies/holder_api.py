"""What a link's holder can do. The link's key goes in a header, and no account is needed."""

from functools import cached_property
from http import HTTPStatus
from typing import Any

from django.http import Http404
from drf_spectacular.utils import extend_schema, extend_schema_field
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response

from geo1000.publishing.replies import reading, replying
from geo1000.publishing.replies.forms import SHOWN
from geo1000.publishing.replies.models import ReplyLink
from geo1000.publishing.replies.team_api import ReplySerializer
from panels.core.codes import choices
from panels.fieldwork.api.participants import ByLink, with_key
from panels.fieldwork.models import Observation
from panels.method.vocabulary import DisputeState


class VerdictCountsSerializer(serializers.Serializer[Any]):
    language = serializers.CharField()
    answers = serializers.IntegerField()
    judged = serializers.IntegerField(help_text="By people.")
    failed = serializers.IntegerField()
    readable = serializers.IntegerField(help_text="A participant's answer is only counted.")


class OwnReplySerializer(ReplySerializer):
    owner = serializers.CharField(source="audit.owner")
    disputes = serializers.IntegerField(source="disputes.count")
    languages = serializers.SerializerMethodField()

    @extend_schema_field(VerdictCountsSerializer(many=True))
    def get_languages(self, link: ReplyLink) -> list[Any]:
        return reading.counts_by_language(link)


class QuotedFaultSerializer(serializers.Serializer[Any]):
    claim = serializers.CharField()
    fact = serializers.CharField()
    source = serializers.CharField()  # type: ignore[assignment]


class OwnDisputeSerializer(serializers.Serializer[Any]):
    state = serializers.ChoiceField(choices(DisputeState))
    ruling = serializers.CharField(help_text="The fresh judge's outcome, once there is one.")
    evidence = serializers.CharField()


class OwnAnswerSerializer(serializers.Serializer[Any]):
    id = serializers.IntegerField()
    wave = serializers.IntegerField()
    product = serializers.CharField()
    entity = serializers.CharField()
    language = serializers.CharField()
    prompt = serializers.CharField()
    answer = serializers.CharField()
    links = serializers.ListField(child=serializers.CharField())
    outcome = serializers.CharField(help_text="People's verdict. Empty where they gave none.")
    error = serializers.CharField()
    faults = QuotedFaultSerializer(many=True)
    dispute = OwnDisputeSerializer(allow_null=True)
    disputable = serializers.BooleanField()


class OwnAnswerChoiceSerializer(serializers.Serializer[Any]):
    show = serializers.ChoiceField(list(SHOWN), default="all")


class NewDisputeSerializer(serializers.Serializer[Any]):
    answer = serializers.IntegerField(min_value=1, help_text="Its id.")
    evidence = serializers.CharField(max_length=replying.LONGEST_EVIDENCE)


class NewStatementSerializer(serializers.Serializer[Any]):
    statement = serializers.CharField(max_length=replying.LONGEST_STATEMENT)


class ByReplyLink(ByLink):
    @cached_property
    def link(self) -> ReplyLink:
        if link := ReplyLink.find(self.key):
            return link
        raise Http404


@with_key
class OwnReply(ByReplyLink):
    serializer_class = OwnReplySerializer

    def get(self, request: Request) -> Response:
        """Whose link this is, its deadline, and how many answers failed."""
        return Response(self.get_serializer(self.link).data)


@with_key
class OwnAnswers(ByReplyLink):
    queryset = Observation.objects.none()

    @extend_schema(parameters=[OwnAnswerChoiceSerializer], responses=OwnAnswerSerializer(many=True))
    def get(self, request: Request) -> Response:
        """Your own answers, with people's verdicts and your disputes."""
        answers = reading.chosen_answers(self.link, **self.asked(OwnAnswerChoiceSerializer))
        shown = reading.shown_answers(self.link, self.paginate_queryset(answers) or [])
        return self.get_paginated_response(OwnAnswerSerializer(shown, many=True).data)


@with_key
class OwnDisputes(ByReplyLink):
    @extend_schema(request=NewDisputeSerializer, responses={204: None})
    def post(self, request: Request) -> Response:
        """Dispute a verdict. A judge reads the evidence, so do not say in it who you are."""
        link, sent = self.link, self.sent(NewDisputeSerializer)
        replying.dispute(link, sent["answer"], sent["evidence"])
        return Response(status=HTTPStatus.NO_CONTENT)


@with_key
class OwnStatement(ByReplyLink):
    @extend_schema(request=NewStatementSerializer, responses={204: None})
    def post(self, request: Request) -> Response:
        """Give your one statement. The card shows it word for word."""
        replying.give_statement(self.link, **self.sent(NewStatementSerializer))
        return Response(status=HTTPStatus.NO_CONTENT)


@with_key
class OwnFinish(ByReplyLink):
    @extend_schema(request=None, responses={204: None})
    def post(self, request: Request) -> Response:
        """Say that nothing more will come, so that publishing need not wait for the deadline."""
        replying.finish(self.link)
        return Response(status=HTTPStatus.NO_CONTENT)

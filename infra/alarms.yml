Resources:
  AlarmTopic:
    Type: AWS::SNS::Topic
    Properties:
      TopicName: ${self:custom.stack}-alarms

  UploadDeadLettersAlarm:
    Type: AWS::CloudWatch::Alarm
    Properties:
      AlarmDescription: A change in the bucket could not be handled. Read the unpack function's log, then redrive.
      Namespace: AWS/SQS
      MetricName: ApproximateNumberOfMessagesVisible
      Dimensions: [{ Name: QueueName, Value: !GetAtt UploadDeadLetters.QueueName }]
      <<: &aboveZero
        Statistic: Maximum
        Period: 300
        EvaluationPeriods: 1
        ComparisonOperator: GreaterThanThreshold
        Threshold: 0
        TreatMissingData: notBreaching
        AlarmActions: [!Ref AlarmTopic]

  RenderDeadLettersAlarm:
    Type: AWS::CloudWatch::Alarm
    Properties:
      AlarmDescription: A render could not be finished. Read the render function's log, then redrive.
      Namespace: AWS/SQS
      MetricName: ApproximateNumberOfMessagesVisible
      Dimensions: [{ Name: QueueName, Value: !GetAtt RenderDeadLetters.QueueName }]
      <<: *aboveZero

  SweepErrorsAlarm:
    Type: AWS::CloudWatch::Alarm
    Properties:
      AlarmDescription: The sweep failed, so lost events are not being repaired. Read the sweep function's log.
      Namespace: AWS/Lambda
      MetricName: Errors
      Dimensions: [{ Name: FunctionName, Value: !Ref SweepLambdaFunction }]
      <<: *aboveZero

Outputs:
  AlarmTopicArn:
    Value: !Ref AlarmTopic
